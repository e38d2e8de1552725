package dev.cuboid.jcuda;

/** A complex number made of two {@code double}s. */
public class cuDoubleComplex {
  /** The real part. */
  public double x;

  /** The imaginary part. */
  public double y;

  private cuDoubleComplex(double x, double y) {
    this.x = x;
    this.y = y;
  }

  /** Creates a number from its parts. */
  public static cuDoubleComplex cuCmplx(double real, double imaginary) {
    return new cuDoubleComplex(real, imaginary);
  }

  /** Returns the real part. */
  public static double cuCreal(cuDoubleComplex z) {
    return z.x;
  }

  /** Returns the imaginary part. */
  public static double cuCimag(cuDoubleComplex z) {
    return z.y;
  }

  /** Returns the conjugate. */
  public static cuDoubleComplex cuConj(cuDoubleComplex z) {
    return cuCmplx(z.x, -z.y);
  }

  /** Returns the sum. */
  public static cuDoubleComplex cuCadd(cuDoubleComplex a, cuDoubleComplex b) {
    return cuCmplx(a.x + b.x, a.y + b.y);
  }

  /** Returns the product. */
  public static cuDoubleComplex cuCmul(cuDoubleComplex a, cuDoubleComplex b) {
    return cuCmplx(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
  }

  /** Returns the quotient. */
  public static cuDoubleComplex cuCdiv(cuDoubleComplex a, cuDoubleComplex b) {
    // Dividing by the length twice keeps the squares from overflowing.
    double length = cuCabs(b);
    cuDoubleComplex turned = cuCmul(a, cuCmplx(b.x / length, -b.y / length));
    return cuCmplx(turned.x / length, turned.y / length);
  }

  /** Returns the absolute value. */
  public static double cuCabs(cuDoubleComplex z) {
    return Math.hypot(z.x, z.y);
  }

  @Override
  public String toString() {
    return "(" + x + "," + y + ")";
  }
}
