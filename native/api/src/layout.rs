//! Sizes and offsets, by the rules of C on 64-bit platforms.

use crate::{Api, Kind, Record, Type, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub size: usize,
    pub align: usize,
}

const POINTER: Layout = Layout { size: 8, align: 8 };

/// A field of a record, or of a struct or union declared inside it.
pub(crate) struct Placed<'a> {
    /// The names that lead to it, as C would join them with dots.
    pub path: Vec<&'a str>,
    pub field: &'a Variable,
    pub offset: usize,
}

impl Api {
    /// The layout of the type with this name.
    pub(crate) fn layout(&self, name: &str) -> Layout {
        match self.kind(name) {
            Kind::Void => Layout { size: 1, align: 1 },
            Kind::Scalar(scalar) => Layout {
                size: scalar.size,
                align: scalar.size,
            },
            Kind::Handle(handle) => handle
                .integer
                .as_ref()
                .map_or(POINTER, |integer| self.layout_of(integer)),
            Kind::Callback => POINTER,
            Kind::Record(record) => self.arrange(record).0,
        }
    }

    fn layout_of(&self, ty: &Type) -> Layout {
        match ty.pointers {
            0 => self.layout(&ty.name),
            _ => POINTER,
        }
    }

    /// The layout of a record, and the offset of each of its own fields.
    pub(crate) fn arrange(&self, record: &Record) -> (Layout, Vec<usize>) {
        let forced = record.tags.argument("align").and_then(|it| it.parse().ok());
        let mut align = forced.unwrap_or(1);
        let mut end = 0_usize;
        let mut offsets = Vec::new();
        for field in &record.fields {
            let element = self.layout_of(&field.ty);
            let offset = if record.is_union {
                0
            } else {
                end.next_multiple_of(element.align)
            };
            offsets.push(offset);
            end = end.max(offset + element.size * field.inline_length.unwrap_or(1));
            align = align.max(element.align);
        }
        let size = end.next_multiple_of(align);
        (Layout { size, align }, offsets)
    }

    /// Every field of a record, with those of the records declared inside it.
    pub(crate) fn placed_fields<'a>(&'a self, record: &'a Record) -> Vec<Placed<'a>> {
        let mut placed = Vec::new();
        for (field, offset) in record.fields.iter().zip(self.arrange(record).1) {
            let mut path = Vec::new();
            if !field.anonymous {
                path.push(field.name.as_str());
                placed.push(Placed {
                    path: path.clone(),
                    field,
                    offset,
                });
            }
            if let Some(nested) = self.nested(field) {
                placed.extend(self.placed_fields(nested).into_iter().map(|inner| Placed {
                    path: [path.clone(), inner.path].concat(),
                    field: inner.field,
                    offset: offset + inner.offset,
                }));
            }
        }
        placed
    }

    /// The struct or union that this field declares in place, if it does.
    pub(crate) fn nested(&self, field: &Variable) -> Option<&Record> {
        match self.kind(&field.ty.name) {
            Kind::Record(record) if record.is_nested => Some(record),
            _ => None,
        }
    }
}
