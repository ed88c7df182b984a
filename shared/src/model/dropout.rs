//! Dropout masks, drawn on the host so that a seed gives the same ones on every device.

use burn::tensor::{Device, Tensor};
use rand::RngExt;

use super::kernels::{Masked, Primitive};
use super::lookup::Lookup;
use super::tensors::matrix;
use crate::random::Generator;

/// How much a training pass drops.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rates {
    /// The share of units.
    pub units: f32,
    /// Whether GRUs and attention scores are masked too (Gal & Ghahramani 2016).
    pub bayesian: bool,
    /// The share of input characters that are read as unknown.
    pub characters: f32,
    /// The share of words that are read without their own embedding.
    pub words: f32,
}

/// A source of masks. Its default drops nothing, as prediction needs.
#[derive(Default)]
pub struct Dropout(Option<(Rates, Generator)>);

impl Dropout {
    #[cfg(feature = "train")]
    pub fn new(rates: Rates, random: Generator) -> Self {
        Self(Some((rates, random)))
    }

    /// `count` values that are 0 or `1 / (1 − rate)`.
    fn draw(&mut self, count: usize) -> Option<Vec<f32>> {
        let (rates, random) = self.0.as_mut().filter(|(rates, _)| rates.units > 0.0)?;
        let mut draws = vec![0_u16; count];
        random.fill(&mut draws[..]);
        let (threshold, scale) = ((rates.units * 65_536.0) as u16, 1.0 / (1.0 - rates.units));
        Some(
            draws
                .iter()
                .map(|&draw| if draw < threshold { 0.0 } else { scale })
                .collect(),
        )
    }

    /// Values for a mask that only Bayesian dropout has.
    pub fn draw_bayesian(&mut self, count: usize) -> Option<Vec<f32>> {
        self.0.as_ref().filter(|(rates, _)| rates.bayesian)?;
        self.draw(count)
    }

    /// One mask for each example.
    pub fn mask(&mut self, shape @ [examples, width]: [usize; 2], device: &Device) -> Mask {
        Mask(
            self.draw(examples * width)
                .map(|values| matrix(values, shape, device)),
        )
    }

    /// A mask that only Bayesian dropout has.
    pub fn bayesian_mask(
        &mut self,
        shape @ [examples, width]: [usize; 2],
        device: &Device,
    ) -> Mask {
        Mask(
            self.draw_bayesian(examples * width)
                .map(|values| matrix(values, shape, device)),
        )
    }

    /// Ordinary dropout: a new mask for every row.
    pub fn apply(&mut self, input: Tensor<2>) -> Tensor<2> {
        match self.mask(input.dims(), &input.device()).0 {
            Some(mask) => input * mask,
            None => input,
        }
    }

    /// The same for rows that repeat, which they no longer do once each has its own mask.
    pub fn apply_to_each(&mut self, input: Lookup) -> Lookup {
        match self.0 {
            Some(_) => self.apply(input.expand()).into(),
            None => input,
        }
    }

    /// Whether the next input character is read as unknown.
    pub fn drops_character(&mut self) -> bool {
        self.drops(|rates| rates.characters)
    }

    /// Whether the next word is read without its own embedding.
    pub fn drops_word(&mut self) -> bool {
        self.drops(|rates| rates.words)
    }

    fn drops(&mut self, rate: impl Fn(&Rates) -> f32) -> bool {
        self.0
            .as_mut()
            .is_some_and(|(rates, random)| random.random::<f32>() < rate(rates))
    }
}

/// A mask for each example, which stays the same at every step of that example.
pub struct Mask(Option<Tensor<2>>);

impl Mask {
    /// The masks, `[examples, width]`, unless nothing is dropped.
    #[cfg(all(feature = "gpu", feature = "train"))]
    pub fn values(&self) -> Option<Tensor<2>> {
        self.0.clone()
    }

    /// Masks each row with the mask of the example that it belongs to.
    pub fn apply(&self, input: Tensor<2>, examples: &[usize]) -> Tensor<2> {
        match &self.0 {
            Some(mask) => Masked(examples.into()).apply([input, mask.clone()]),
            None => input,
        }
    }
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use super::*;
    use crate::random::generator;

    #[test]
    fn an_example_keeps_its_mask_at_every_step() {
        let mut dropout = Dropout::new(
            Rates {
                units: 0.2,
                bayesian: true,
                ..Rates::default()
            },
            generator(&[1]),
        );
        let device = Device::flex();
        let masked = dropout
            .bayesian_mask([2, 2000], &device)
            .apply(Tensor::ones([3, 2000], &device), &[0, 1, 0]);
        let values: Vec<f32> = masked.into_data().try_into_vec().unwrap();
        assert_eq!(values[..2000], values[4000..]);
        assert_ne!(values[..2000], values[2000..4000]);
        assert!(values.iter().all(|&value| value == 0.0 || value == 1.25));
        assert!((340..460).contains(&values[..2000].iter().filter(|&&value| value == 0.0).count()));
    }
}
