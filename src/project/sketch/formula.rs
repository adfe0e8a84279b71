//! A target's size as arithmetic on the picture's size and on parameters, such as `floor($WIDTH / $cells)`.

use exmex::prelude::*;

const LONGEST: usize = 500;
const LARGEST_SIDE: f64 = 16_384.0;

#[derive(Debug)]
pub struct SizeFormula([FlatEx<f64>; 2]);

impl PartialEq for SizeFormula {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().map(Express::unparse).eq(other.0.iter().map(Express::unparse))
    }
}

impl SizeFormula {
    /// Fails with the side that is at fault.
    pub fn parse(sides: [&str; 2]) -> Result<Self, &str> {
        let [width, height] = sides.map(|side| {
            // exmex puts a variable of any name in braces.
            let mut parts = side.split('$');
            let braced = parts.next().map(String::from).into_iter().chain(parts.map(|part| {
                let (name, rest) =
                    part.split_at(part.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(part.len()));
                format!("{{{name}}}{rest}")
            }));
            Some(braced.collect::<String>())
                .filter(|text| text.len() <= LONGEST)
                .and_then(|text| exmex::parse(&text).ok())
                .ok_or(side)
        });
        Ok(Self([width?, height?]))
    }

    /// `parameter` gives the value of any name but `WIDTH` and `HEIGHT`.
    pub fn size_px(&self, [width, height]: [u32; 2], parameter: impl Fn(&str) -> Option<f64>) -> [u32; 2] {
        let value = |name: &String| match name.as_str() {
            "WIDTH" => width.into(),
            "HEIGHT" => height.into(),
            name => parameter(name).unwrap_or(0.0),
        };
        self.0.each_ref().map(|side| {
            let length = side.eval(&side.var_names().iter().map(value).collect::<Vec<f64>>()).unwrap_or(1.0);
            (length.round().min(LARGEST_SIDE) as u32).max(1)
        })
    }
}
