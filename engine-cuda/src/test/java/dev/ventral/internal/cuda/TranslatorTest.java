package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the emulator to PTX's definitions, at edges that our kernels do not reach. */
@ExtendWith(Emulator.class)
class TranslatorTest {
  private static final Pattern CASE = Pattern.compile("(.*) => ([^,]*)(?:, off by (\\d))?");
  private static final Pattern FLOAT = Pattern.compile("(-?\\d[\\d.]*[.e]-?\\d+|NaN)([fd])");
  private static final Pattern RESULT = Pattern.compile("%(p|rs|r|rd|f|fd)0");

  /** All the cases go into one kernel, which takes one compilation. */
  @Test
  void instructionsGiveTheirDefinedResults() throws IOException {
    List<String> cases;
    try (InputStream in = TranslatorTest.class.getResourceAsStream("instructions.txt")) {
      String text = new String(in.readAllBytes(), StandardCharsets.US_ASCII);
      cases = text.lines().filter(line -> !line.isEmpty() && !line.startsWith("#")).toList();
    }
    StringBuilder body = new StringBuilder("setp.eq.u32 %p3, %lane, 5;\n");
    for (int i = 0; i < cases.size(); i++) {
      String statements = partsOf(cases.get(i)).group(1);
      body.append(statements).append(statements.endsWith("; }") ? "\n" : ";\n");
      body.append(storing(registerOf(statements), 8 * i));
    }

    int[] words = HandwrittenKernel.run(body.toString(), 2 * cases.size());

    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < cases.size(); i++) {
      Matcher parts = partsOf(cases.get(i));
      long error = ((long) words[2 * i + 1] << 32) | Integer.toUnsignedLong(words[2 * i]);
      String[] expected = parts.group(2).split("^0[fdx]", -1);
      error -=
          expected.length > 1
              ? Long.parseUnsignedLong(expected[1], 16)
              : Long.parseLong(expected[0]);
      softly
          .assertThat(Math.abs(registerOf(parts.group(1)).endsWith("d") ? error : (int) error))
          .as(cases.get(i))
          .isEqualTo(parts.group(3) == null ? 0 : Long.parseLong(parts.group(3)));
    }
    softly.assertAll();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tanh.approx.f32 %f0, %f1;",
        "add.sat.s32 %r0, %r1, %r2;",
        "add.s32 %r0, %r1;",
        "atom.global.add.f32 %f0, [%result], %f1;",
        "mov.u32 %r0, %clock;",
        ".local .align 4 .b8 stack[8];"
      })
  void refusesWhatItDoesNotKnowEvenIfItIsNeverReached(String statement) {
    assertThatThrownBy(() -> HandwrittenKernel.run("ret;\n" + statement, 1))
        .hasMessageContaining("INVALID_PTX");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ld.global.u32 %r0, [%result+2];                       | MISALIGNED_ADDRESS",
        "st.shared.v2.u32 [first+4], {%r0, %r1};               | MISALIGNED_ADDRESS",
        "ld.shared.u32 %r0, [first+16];                        | ILLEGAL_ADDRESS",
        "st.shared.u32 [second+-4], %r0;                       | ILLEGAL_ADDRESS",
        "cvta.shared.u64 %rd0, first; st.u32 [%rd0+16], %r0;   | ILLEGAL_ADDRESS",
        "div.u32 %r0, 7, %lane; st.global.u32 [%result], %r0;  | ILLEGAL_INSTRUCTION",
        "trap;                                                 | LAUNCH_FAILED"
      })
  void aFaultEndsTheLaunch(String statements, String status) {
    assertThatThrownBy(() -> HandwrittenKernel.run(statements, 4)).hasMessageContaining(status);
  }

  @Test
  void aWarpCountsItsBusiestLaneBetweenMeetingsAndNoMoves() {
    String body =
        """
        mov.u32 %r0, 0;
        again:
        add.u32 %r0, %r0, 1;
        setp.le.u32 %p0, %r0, %lane;
        @%p0 bra again;
        bar.warp.sync -1;
        setp.ne.u32 %p0, %lane, 0;
        @%p0 bra done;
        st.global.u32 [%result], %r0;
        done:
        """;
    Map<String, Long> counts = Emulator.countsOf(() -> HandwrittenKernel.run(body, 1));
    // The last lane loops 32 times and meets the others; then the first stores and returns.
    assertThat(counts).containsEntry("instructions.unary", 8L * (32 * 3 + 1 + 4));
  }

  /** Splits a case, with its floats written as PTX writes them. */
  private static Matcher partsOf(String line) {
    String inBits =
        FLOAT
            .matcher(line)
            .replaceAll(
                number ->
                    number.group(2).equals("f")
                        ? "0f%08X"
                            .formatted(Float.floatToIntBits(Float.parseFloat(number.group(1))))
                        : "0d%016X"
                            .formatted(
                                Double.doubleToLongBits(Double.parseDouble(number.group(1)))));
    Matcher parts = CASE.matcher(inBits);
    assertThat(parts.matches()).as(line).isTrue();
    return parts;
  }

  private static String registerOf(String statements) {
    return RESULT.matcher(statements).results().findFirst().orElseThrow().group(1);
  }

  private static String storing(String register, int offset) {
    String widening =
        switch (register) {
          case "p" -> "selp.b64 %rd3, 1, 0, %p0";
          case "rs" -> "cvt.u64.u16 %rd3, %rs0";
          case "r", "f" -> "mov.b32 %r3, %" + register + "0; cvt.u64.u32 %rd3, %r3";
          default -> "mov.b64 %rd3, %" + register + "0";
        };
    return widening + "; @%p3 st.global.u64 [%result+" + offset + "], %rd3;\n";
  }
}
