/** CUDA for Java: 2D and 3D arrays on the GPU, and the whole driver API. */
module dev.cuboid {
  requires static transitive org.jspecify;

  exports dev.cuboid;
  exports dev.cuboid.jcuda;
  exports dev.cuboid.jcuda.driver;
}
