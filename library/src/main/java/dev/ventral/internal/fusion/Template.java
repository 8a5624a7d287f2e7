package dev.ventral.internal.fusion;

/** The Gaussian exp(−t² / 2) of a standardised element u, where t = (u − mean) / deviation. */
public record Template(double mean, double deviation) {
  double argument(double u) {
    return (u - mean) / deviation;
  }

  double at(double u) {
    double t = argument(u);
    return Math.exp(-t * t / 2);
  }
}
