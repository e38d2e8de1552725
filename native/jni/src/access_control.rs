//! `AccessControl`: copies a file's ACL and security label, which Java cannot see on Linux.

use crate::boundary;
use jni::EnvUnowned;
use jni::objects::{JClass, JString};
use jni::sys::jboolean;
use std::io;

/// Linux keeps these as extended attributes. Others in `security`, such as capabilities and
/// signatures, vouch for the old contents, and writing into the file would not keep them either.
#[cfg(target_os = "linux")]
const NAMES: [&str; 4] = [
    "system.posix_acl_access",
    "system.nfs4_acl",
    "security.selinux",
    "security.SMACK64",
];

#[cfg(target_os = "linux")]
fn copy(from: &str, to: &str) -> io::Result<()> {
    let read = |path, name| match xattr::get(path, name) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(None),
        other => other,
    };
    for name in NAMES {
        match (read(from, name)?, read(to, name)?) {
            (wanted, present) if wanted == present => {}
            (Some(wanted), _) => xattr::set(to, name, &wanted)?,
            // The new file has inherited this from its folder.
            (None, _) => xattr::remove(to, name)?,
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn copy(_from: &str, _to: &str) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_cuboid_internal_natives_AccessControl_copyNatively<'local>(
    mut env: EnvUnowned<'local>,
    _class: JClass<'local>,
    from: JString<'local>,
    to: JString<'local>,
) -> jboolean {
    boundary::enter(&mut env, |env| {
        Ok(copy(&from.try_to_string(env)?, &to.try_to_string(env)?).is_ok())
    })
}
