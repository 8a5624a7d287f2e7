package dev.ventral.internal.cuda.jcuda;

import jcuda.NativePointerObject;

/** Reads the native value that JCuda keeps protected. */
final class Handle extends NativePointerObject {
  private Handle(NativePointerObject object) {
    super(object);
  }

  static long of(NativePointerObject object) {
    return new Handle(object).getNativePointer();
  }
}
