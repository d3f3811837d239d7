/// Declares an enum whose variants have names, which every front end shares.
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$doc])* $variant,)+
        }

        impl $name {
            /// Every variant, in the order of [`Self::NAMES`].
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];
            /// The name of every variant.
            pub const NAMES: &'static [&'static str] = &[$($text),+];

            /// The name that the front ends use.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl $crate::base::NamedChoice for $name {
            const TYPE_NAME: &'static str = stringify!($name);
            const VARIANTS: &'static [Self] = Self::ALL;
            const VARIANT_NAMES: &'static [&'static str] = Self::NAMES;
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }
    };
}
pub(crate) use choice;

/// An enum of [`choice!`]. Any of them can be the type of an option or of a result's field.
pub trait NamedChoice: Copy + PartialEq + std::fmt::Display + 'static {
    const TYPE_NAME: &'static str;
    const VARIANTS: &'static [Self];
    const VARIANT_NAMES: &'static [&'static str];
}
