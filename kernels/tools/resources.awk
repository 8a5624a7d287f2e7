# Reads a PTX file and then ptxas's report on it, and prints a table row for each kernel.
# Fails if a kernel uses local memory.

function roundUp(value, unit) { return int((value + unit - 1) / unit) * unit }
function least(x, y) { return x < y ? x : y }
function before(words) { return match($0, "[0-9]+ " words) ? substr($0, RSTART) + 0 : 0 }

# On sm_90 a multiprocessor holds 64 warps, 32 blocks, 4 files of 16,384 registers given out 256
# at a time, and 228 KiB of shared memory, of which each block loses 1 KiB.
function occupancy(registers, shared, threads,    warps, blocks) {
  warps = threads / 32
  blocks = least(32, int(least(64, 4 * int(16384 / roundUp(32 * registers, 256))) / warps))
  blocks = least(blocks, int(228 * 1024 / roundUp(shared + 1024, 128)))
  return 100 * blocks * warps / 64
}

FNR == NR {
  if (/\.entry /) { kernel = $3; sub(/\(.*/, "", kernel); threads[kernel] = 256 }
  if (/^\.maxntid /) threads[kernel] = $2 + 0
  next
}
/error|fatal/ { print > "/dev/stderr" }
/Compiling entry function/ { split($0, quoted, "'"); kernel = quoted[2] }
/stack frame/ && before("bytes stack") + before("bytes spill stores") > 0 {
  print kernel ":" $0 > "/dev/stderr"
  failed = 1
}
/Used [0-9]+ registers/ {
  printf "| `%s` | `%s` | %d | %d | %d | %.0f%% |\n", source, kernel, before("registers"),
    before("bytes smem"), threads[kernel],
    occupancy(before("registers"), before("bytes smem"), threads[kernel])
}
END { exit failed }
