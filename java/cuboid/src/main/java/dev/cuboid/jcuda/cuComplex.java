package dev.cuboid.jcuda;

/** A complex number made of two {@code float}s. */
public class cuComplex {
  /** The real part. */
  public float x;

  /** The imaginary part. */
  public float y;

  private cuComplex(float x, float y) {
    this.x = x;
    this.y = y;
  }

  /** Creates a number from its parts. */
  public static cuComplex cuCmplx(float real, float imaginary) {
    return new cuComplex(real, imaginary);
  }

  /** Returns the real part. */
  public static float cuCreal(cuComplex z) {
    return z.x;
  }

  /** Returns the imaginary part. */
  public static float cuCimag(cuComplex z) {
    return z.y;
  }

  /** Returns the conjugate. */
  public static cuComplex cuConj(cuComplex z) {
    return cuCmplx(z.x, -z.y);
  }

  /** Returns the sum. */
  public static cuComplex cuCadd(cuComplex a, cuComplex b) {
    return cuCmplx(a.x + b.x, a.y + b.y);
  }

  /** Returns the product. */
  public static cuComplex cuCmul(cuComplex a, cuComplex b) {
    return cuCmplx(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
  }

  /** Returns the quotient. */
  public static cuComplex cuCdiv(cuComplex a, cuComplex b) {
    // In double precision the squares cannot overflow.
    double norm = (double) b.x * b.x + (double) b.y * b.y;
    double real = (double) a.x * b.x + (double) a.y * b.y;
    double imaginary = (double) a.y * b.x - (double) a.x * b.y;
    return cuCmplx((float) (real / norm), (float) (imaginary / norm));
  }

  /** Returns the absolute value. */
  public static float cuCabs(cuComplex z) {
    return (float) Math.hypot(z.x, z.y);
  }

  @Override
  public String toString() {
    return "(" + x + "," + y + ")";
  }
}
