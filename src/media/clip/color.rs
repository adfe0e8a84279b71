//! The ffmpeg filters that bring a video's colours to sRGB.
//!
//! HDR and wide-gamut video go through linear light with lookup tables and a matrix. ffmpeg's own tone mapping needs
//! libraries that many of its builds lack.

/// Players take video of this height or more to be BT.709 if it does not state its matrix.
const HIGH_DEFINITION: u32 = 720;
/// HDR is clipped at this many nits, which is what phones and HLG are graded for.
const PEAK_NITS: f64 = 1000.0;
/// White paper is this bright in HDR video, by ITU-R BT.2408.
const PAPER_WHITE_NITS: f64 = 203.0;
/// Light up to this share of paper white is kept as it is, and the rest is bent to stay under 1.
const KNEE: f64 = 0.6;

const SRGB_FROM_BT2020: [[f64; 3]; 3] =
    [[1.6605, -0.5876, -0.0729], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1188]];
const SRGB_FROM_P3: [[f64; 3]; 3] = [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0982]];

/// How a video's signal stands for light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Transfer {
    /// Browsers show every curve of ordinary video as if it were sRGB's.
    Standard,
    Pq,
    Hlg,
}

/// What a video says of its colours.
#[derive(Clone, Copy, Debug)]
pub struct VideoColors {
    states_matrix: bool,
    transfer: Transfer,
    /// There is none if the primaries are sRGB's, or are close to them.
    srgb_from_primaries: Option<[[f64; 3]; 3]>,
}

impl VideoColors {
    /// Takes ffprobe's names for the YUV matrix, the transfer curve and the primaries.
    pub fn new(matrix: &str, transfer: &str, primaries: &str) -> Self {
        let transfer = match transfer {
            "smpte2084" => Transfer::Pq,
            "arib-std-b67" => Transfer::Hlg,
            _ => Transfer::Standard,
        };
        let srgb_from_primaries = match primaries {
            "bt2020" => Some(SRGB_FROM_BT2020),
            "smpte432" => Some(SRGB_FROM_P3),
            _ => None,
        };
        Self { states_matrix: !matches!(matrix, "" | "unknown"), transfer, srgb_from_primaries }
    }

    pub fn is_hdr(&self) -> bool {
        self.transfer != Transfer::Standard
    }

    /// Returns the filters that turn decoded frames into sRGB ones of `size_px`.
    pub fn filters(&self, [width, height]: [u32; 2]) -> String {
        let matrix = if !self.states_matrix && width.min(height) >= HIGH_DEFINITION { "bt709" } else { "auto" };
        let mut filters = vec![format!("scale={width}:{height}:in_color_matrix={matrix}")];
        if self.is_hdr() || self.srgb_from_primaries.is_some() {
            filters.push("format=rgba64le".into());
            filters.push(curve(&self.light_of("(val/maxval)")));
            filters.extend(self.srgb_from_primaries.map(mixer));
            filters.push(curve(&srgb_of(&self.tone_mapped("(val/maxval)"))));
        }
        filters.push("format=rgba".into());
        filters.join(",")
    }

    /// Returns the expression for the light that `signal` stands for, as a share of the brightest.
    fn light_of(&self, signal: &str) -> String {
        match self.transfer {
            Transfer::Standard => format!("if(lte({signal},0.04045),{signal}/12.92,pow(({signal}+0.055)/1.055,2.4))"),
            Transfer::Pq => {
                let root = format!("pow({signal},1/78.84375)");
                let share = format!("pow(max({root}-0.8359375,0)/(18.8515625-18.6875*{root}),1/0.1593017578125)");
                format!("10000/{PEAK_NITS}*{share}")
            }
            Transfer::Hlg => {
                let bright = format!("(exp(({signal}-0.55991073)/0.17883277)+0.28466892)/12");
                // The display's gamma of 1.2 is applied to each channel, and not to their brightness together.
                format!("pow(if(lte({signal},0.5),{signal}*{signal}/3,{bright}),1.2)")
            }
        }
    }

    /// Returns the expression that fits `light`, a share of the brightest, into what an ordinary screen shows.
    fn tone_mapped(&self, light: &str) -> String {
        if !self.is_hdr() {
            return light.into();
        }
        let of_white = format!("({light}*{PEAK_NITS}/{PAPER_WHITE_NITS})");
        format!("if(lte({of_white},{KNEE}),{of_white},1-(1-{KNEE})*exp(({KNEE}-{of_white})/(1-{KNEE})))")
    }
}

fn srgb_of(light: &str) -> String {
    format!("if(lte({light},0.0031308),12.92*{light},1.055*pow({light},1/2.4)-0.055)")
}

/// Returns a filter that gives each colour channel the value of `expression`, from 0 to 1.
fn curve(expression: &str) -> String {
    let value = format!("'maxval*clip({expression},0,1)'");
    format!("lutrgb=r={value}:g={value}:b={value}")
}

/// Returns a filter that multiplies each colour by `matrix`.
fn mixer(matrix: [[f64; 3]; 3]) -> String {
    let mut weights = Vec::new();
    for (output, row) in "rgb".chars().zip(matrix) {
        for (input, weight) in "rgb".chars().zip(row) {
            weights.push(format!("{output}{input}={weight}"));
        }
    }
    format!("colorchannelmixer={}", weights.join(":"))
}
