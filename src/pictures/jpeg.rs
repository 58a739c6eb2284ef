//! Writes JPEG. Unlike the `image` crate's encoder, this one subsamples colour and fits its Huffman tables to
//! the picture, which small pictures need to keep within their size.

use jpeg_encoder::{ColorType, Encoder, SamplingFactor};

use super::RenderError;

/// Tried in turn, until the file is small enough.
const QUALITIES: [u8; 7] = [86, 74, 62, 48, 32, 16, 5];

pub(super) struct Pixels<'a> {
    pub(super) data: &'a [u8],
    pub(super) layout: ColorType,
    pub(super) width: u32,
    pub(super) height: u32,
}

impl Pixels<'_> {
    /// At the best quality that keeps within `max_bytes`.
    pub(super) fn encode(&self, max_bytes: usize) -> Result<Vec<u8>, RenderError> {
        let width = self.width.try_into().map_err(RenderError::of)?;
        let height = self.height.try_into().map_err(RenderError::of)?;
        let mut file = Vec::new();
        for quality in QUALITIES {
            file.clear();
            let mut encoder = Encoder::new(&mut file, quality);
            encoder.set_sampling_factor(SamplingFactor::F_2_2);
            encoder.set_optimized_huffman_tables(true);
            encoder.encode(self.data, width, height, self.layout).map_err(RenderError::of)?;
            if file.len() <= max_bytes {
                break;
            }
        }
        Ok(file)
    }
}
