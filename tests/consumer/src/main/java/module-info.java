module consumer {
  requires dev.cuboid;
}
