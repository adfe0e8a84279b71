//! A target's size as arithmetic on the picture's size and on parameters, such as `floor($WIDTH / $cells)`.

use exmex::prelude::*;

const LONGEST_TEXT: usize = 500;
const LARGEST_SIDE_PX: f64 = 16_384.0;

/// The expressions for a target's width and its height.
#[derive(Debug)]
pub struct SizeFormula([FlatEx<f64>; 2]);

impl PartialEq for SizeFormula {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(Express::unparse).eq(other.0.iter().map(Express::unparse))
    }
}

impl SizeFormula {
    /// The error is the text of the side that is at fault.
    pub fn parse<'a>(width: &'a str, height: &'a str) -> Result<Self, &'a str> {
        Ok(Self([parse_side(width).ok_or(width)?, parse_side(height).ok_or(height)?]))
    }

    pub fn reads_parameters(&self) -> bool {
        self.0.iter().flat_map(|side| side.var_names()).any(|name| name != "WIDTH" && name != "HEIGHT")
    }

    /// `parameter` gives the value of any name but `WIDTH` and `HEIGHT`.
    pub fn size_px(&self, [width, height]: [u32; 2], parameter: impl Fn(&str) -> Option<f64>) -> [u32; 2] {
        let value_of = |name: &String| match name.as_str() {
            "WIDTH" => width.into(),
            "HEIGHT" => height.into(),
            name => parameter(name).unwrap_or(0.0),
        };
        self.0.each_ref().map(|side| {
            let values: Vec<f64> = side.var_names().iter().map(value_of).collect();
            let length = side.eval(&values).unwrap_or(1.0);
            (length.round().min(LARGEST_SIDE_PX) as u32).max(1)
        })
    }
}

fn parse_side(text: &str) -> Option<FlatEx<f64>> {
    // exmex takes a variable of any name in braces, so `$name` becomes `{name}`.
    let mut parts = text.split('$');
    let mut braced = parts.next()?.to_owned();
    for part in parts {
        let name_length = part.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(part.len());
        let (name, rest) = part.split_at(name_length);
        braced += &format!("{{{name}}}{rest}");
    }
    if braced.len() > LONGEST_TEXT {
        return None;
    }
    exmex::parse(&braced).ok()
}
