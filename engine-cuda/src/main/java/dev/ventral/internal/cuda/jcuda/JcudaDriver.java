package dev.ventral.internal.cuda.jcuda;

import static dev.ventral.internal.cuda.jcuda.Jcuda.check;

import dev.ventral.internal.cuda.driver.Driver;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.JCudaDriver;

/** The driver itself. */
public final class JcudaDriver implements Driver {
  /** Loads JCuda's natives, and through them the driver. */
  public JcudaDriver() {
    Jcuda.load("JCudaDriver", () -> JCudaDriver.setExceptionsEnabled(false));
  }

  @Override
  public int version() {
    int[] version = new int[1];
    check(JCudaDriver.cuDriverGetVersion(version), "starting");
    return version[0];
  }

  @Override
  public List<Card> cards() {
    int[] count = new int[1];
    check(JCudaDriver.cuInit(0), "starting");
    check(JCudaDriver.cuDeviceGetCount(count), "counting the devices");
    return IntStream.range(0, count[0]).mapToObj(JcudaDriver::card).toList();
  }

  @Override
  public Context open(Card card) {
    return new JcudaContext(device(card.ordinal()));
  }

  private static Card card(int ordinal) {
    CUdevice device = device(ordinal);
    byte[] name = new byte[256];
    long[] bytes = new long[1];
    check(JCudaDriver.cuDeviceGetName(name, name.length, device), "describing a device");
    check(JCudaDriver.cuDeviceTotalMem(bytes, device), "describing a device");
    return new Card(
        ordinal,
        new String(name, StandardCharsets.UTF_8).split("\0", 2)[0],
        attribute(device, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        attribute(device, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        attribute(device, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        bytes[0]);
  }

  private static CUdevice device(int ordinal) {
    CUdevice device = new CUdevice();
    check(JCudaDriver.cuDeviceGet(device, ordinal), "finding device " + ordinal);
    return device;
  }

  private static int attribute(CUdevice device, int attribute) {
    int[] value = new int[1];
    check(JCudaDriver.cuDeviceGetAttribute(value, attribute, device), "describing a device");
    return value[0];
  }
}
