//! A loaded model.

use lemmascope::Device;
use lemmascope::corpus::Word;
use lemmascope::predict::{Lemmatizer, Options, Task};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::{Serializer, from_value};
use wasm_bindgen::prelude::*;

use crate::tokens::{self, Token};

/// A [`Lemmatizer`] on one device.
#[wasm_bindgen]
pub struct Model(pub(crate) Lemmatizer);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsInfo<'a> {
    language: Option<&'a str>,
    credit: Option<&'a str>,
    licence: Option<&'a str>,
    training_words: usize,
    parameters: usize,
    tasks: &'a [Task],
    tags: &'a [String],
}

#[derive(Deserialize)]
struct Override {
    form: String,
    lemma: String,
    upos: Option<String>,
}

#[wasm_bindgen]
impl Model {
    /// Reads a model file onto the CPU.
    #[wasm_bindgen(js_name = onCpu)]
    pub fn on_cpu(bytes: &[u8]) -> Result<Model, JsError> {
        Ok(Self(Lemmatizer::from_bytes(bytes, &Device::flex())?))
    }

    /// Reads a model file onto a GPU.
    #[cfg(feature = "webgpu")]
    #[wasm_bindgen(js_name = onGpu)]
    pub fn on_gpu(bytes: &[u8], gpu: &Gpu) -> Result<Model, JsError> {
        Ok(Self(Lemmatizer::from_bytes(bytes, &gpu.0)?))
    }

    /// What the model file says about itself.
    pub fn info(&self) -> Result<JsValue, JsError> {
        let info = self.0.info();
        to_js(&JsInfo {
            language: info.language.as_deref(),
            credit: info.credit.as_deref(),
            licence: info.licence.as_deref(),
            training_words: info.training_words,
            parameters: self.0.parameter_count(),
            tasks: &self.0.config().tasks,
            tags: self.0.tags(),
        })
    }

    /// The sentences of a text, each a list of `{ form, start, end }`.
    pub fn split(&self, text: &str) -> Result<JsValue, JsError> {
        let sentences = tokens::in_utf16(text, self.0.tokenizer().split(text)).into_iter();
        let tokens =
            sentences.map(|sentence| Vec::from_iter(sentence.words.into_iter().map(Token::from)));
        to_js(&Vec::from_iter(tokens))
    }

    /// See [`Lemmatizer::fold`].
    pub fn fold(&self, word: &str) -> String {
        self.0.fold(word)
    }

    /// Replaces the corrections, given as a list of `{ form, lemma, upos }`.
    #[wasm_bindgen(js_name = setOverrides)]
    pub fn set_overrides(&mut self, overrides: JsValue) -> Result<(), JsError> {
        let word = |Override { form, lemma, upos }| Word {
            form,
            lemma: Some(lemma),
            upos,
            ..Word::default()
        };
        let overrides: Vec<Override> = from_value(overrides)?;
        (self.0).set_overrides(&overrides.into_iter().map(word).collect::<Vec<_>>());
        Ok(())
    }

    /// An analysis for each form of each sentence.
    pub async fn analyze(&self, sentences: JsValue, options: JsValue) -> Result<JsValue, JsError> {
        let owned: Vec<Vec<String>> = from_value(sentences)?;
        let sentences: Vec<Vec<&str>> = owned
            .iter()
            .map(|forms| forms.iter().map(String::as_str).collect())
            .collect();
        let options: Options = from_value(options)?;
        to_js(&self.0.analyze(&sentences, &options).await?)
    }

    /// [`Model::analyze`] for a model on the CPU, where nothing is ever waited for.
    #[wasm_bindgen(js_name = analyzeNow)]
    pub fn analyze_now(&self, sentences: JsValue, options: JsValue) -> Result<JsValue, JsError> {
        pollster::block_on(self.analyze(sentences, options))
    }

    /// See [`Lemmatizer::decode`]. It is for a model on the CPU.
    pub fn decode(
        &self,
        forms: Vec<String>,
        word: usize,
        forced: Vec<String>,
    ) -> Result<JsValue, JsError> {
        let forms: Vec<&str> = forms.iter().map(String::as_str).collect();
        to_js(&pollster::block_on(self.0.decode(&forms, word, &forced))?)
    }
}

/// The browser's WebGPU device.
#[cfg(feature = "webgpu")]
#[wasm_bindgen]
pub struct Gpu(Device);

#[cfg(feature = "webgpu")]
#[wasm_bindgen]
impl Gpu {
    /// Asks the browser for its device. burn allows this once, so all models share the result.
    pub async fn open() -> Result<Gpu, JsError> {
        Ok(Self(Device::wgpu_options().init_async().await?))
    }

    /// Lets the benchmark time the composed forms, which the kernels are measured against.
    #[wasm_bindgen(js_name = useFusedKernels)]
    pub fn use_fused_kernels(is_fused: bool) {
        lemmascope::model::use_fused_kernels(is_fused);
    }
}

pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}
