/// A box of elements in linear memory. Kernels receive it by value.
#[repr(C)]
pub struct CuboidView {
    /// The address of the first element.
    pub data: u64,
    /// The bytes from one row to the next.
    pub pitch: u64,
    /// The bytes from one slice to the next.
    pub slice_pitch: u64,
    /// The elements along x.
    pub width: i32,
    /// The elements along y.
    pub height: i32,
    /// The elements along z, which is 1 for an image.
    pub depth: i32,
    /// The size of one element, with all its channels.
    pub element_bytes: i32,
}

/// A texture or surface object, with what it takes to address it by element.
#[repr(C)]
pub struct CuboidImage {
    /// The texture or surface object.
    pub handle: u64,
    /// The elements along x.
    pub width: i32,
    /// The elements along y.
    pub height: i32,
    /// The elements along z, or the layers.
    pub depth: i32,
    /// The width of one element in the texture's coordinates.
    pub scale_x: f32,
    /// Its height.
    pub scale_y: f32,
    /// Its depth.
    pub scale_z: f32,
}
