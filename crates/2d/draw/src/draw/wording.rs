//! Works out what a text says on this machine, and how large that is.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_ecs::{Map, World, resource};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;
use quadrille_markup::{Arg, Args, Marked, PromptLook, SOFT_HYPHEN, escape, normalize_line_ends};
use quadrille_runtime::FrameTime;

use super::{Cluster, Fonts, Icons, Text, Typesetter};

/// A language's texts.
pub trait Translator: Send + Sync {
    /// The text with this key. None of the arguments is itself a key.
    fn translate(&self, key: &str, args: &Args) -> Option<String>;

    /// The fonts that it needs.
    fn fonts(&self) -> &[AssetPath];

    /// Those for whatever no other font has, the engine's included.
    fn spare_fonts(&self) -> &[AssetPath];

    /// Whether it is written from right to left.
    fn is_right_to_left(&self) -> bool;
}

/// What texts depend on that is this machine's own. Plug-ins keep it up to date.
#[resource(name = "quadrille:wording", transient)]
#[derive(Clone, Default)]
pub struct Wording {
    /// The player's language.
    pub translator: Option<Arc<dyn Translator>>,
    /// For what may follow `[prompt=`: the name of a key, and what it is called on the screen.
    pub prompts: Arc<Map<String, (String, String)>>,
}

/// All that turning a `Text` into glyphs takes.
#[derive(Clone, Default)]
pub(crate) struct TextContext {
    pub typesetter: Option<Arc<Mutex<dyn Typesetter>>>,
    wording: Wording,
    fonts: Vec<AssetPath>,
    pub(super) icons: Arc<Icons>,
    /// Real time, by which letters wave and shake.
    pub(super) time: f32,
    /// Rises whenever a text might come out differently.
    revision: u64,
}

impl TextContext {
    pub fn refresh(&mut self, world: &World) {
        let wording = world
            .find_resource::<Wording>()
            .cloned()
            .unwrap_or_default();
        let own = world
            .find_resource::<Fonts>()
            .into_iter()
            .flat_map(|it| &it.0);
        let fonts = wording
            .translator
            .iter()
            .flat_map(|it| it.fonts())
            .chain(own);
        let spare = wording.translator.iter().flat_map(|it| it.spare_fonts());
        let fonts = fonts
            .chain(spare.clone().take(1).map(|_| &AssetPath::NONE))
            .chain(spare);
        let address = |it: &Wording| it.translator.as_ref().map(|it| Arc::as_ptr(it).addr());
        let is_same = address(&wording) == address(&self.wording)
            && Arc::ptr_eq(&wording.prompts, &self.wording.prompts);
        if !is_same || !fonts.clone().eq(&self.fonts) {
            self.fonts = fonts.copied().collect();
            self.wording = wording;
            self.revision += 1;
        }
        let none = Icons::default();
        let icons = world.find_resource().unwrap_or(&none);
        if *self.icons != *icons {
            self.icons = Arc::new(icons.clone());
            self.revision += 1;
        }
        self.time = world
            .find_resource()
            .map_or(0.0, |it: &FrameTime| (it.elapsed() % 3600.0) as f32);
    }

    pub fn begin(&self, assets: &Assets) {
        if let Some(typesetter) = &self.typesetter {
            let mut typesetter = typesetter.lock().unwrap_or_else(PoisonError::into_inner);
            typesetter.set_fonts(assets, &self.fonts);
            typesetter.begin();
        }
    }

    /// What the text says, markup and all. With no translation that is its string, or else its key.
    fn say(&self, text: &Text) -> String {
        let translate =
            |key: &str, args: &Args| self.wording.translator.as_ref()?.translate(key, args);
        let mut args = text.args.clone();
        for value in args.0.values_mut() {
            if let Arg::Translated { key } = value {
                *value = Arg::Text(translate(key, &Args::default()).unwrap_or_else(|| key.clone()));
            }
        }
        let key = text.args.fill(&text.key);
        let args = if text.rich { args.escaped() } else { args };
        let translation = (!key.is_empty()).then(|| translate(&key, &args)).flatten();
        translation.unwrap_or_else(|| match text.string.is_empty() {
            true if text.rich => escape(&key),
            true => key,
            false => args.fill(&text.string),
        })
    }

    /// The text with all that it says in its string, and that string's spans.
    pub(super) fn resolve<'a>(&self, text: &'a Text) -> (Cow<'a, Text>, Marked) {
        if text.key.is_empty() && text.args.is_empty() && !text.rich && text.shown.is_none() {
            return (Cow::Borrowed(text), Marked::default());
        }
        // The typesetter must find nothing to change, or its bytes would not be those of the spans.
        let mut said = normalize_line_ends(&self.say(text));
        said.retain(|character| text.wrap || character != SOFT_HYPHEN);
        let prompt = |action: &str| {
            let (key, name) = self.wording.prompts.get(action)?;
            Some(match self.icons.0.contains_key(key) {
                true => PromptLook::Icon(key.clone()),
                false => PromptLook::Name(name.clone()),
            })
        };
        let mut marked = match text.rich {
            true => Marked::parse(&said, text.size, &prompt),
            false => Marked::plain(said.clone()),
        };
        marked.problem = marked
            .problem
            .map(|problem| format!("the text {}: {problem}", quoted(&said)));
        let resolved = Text {
            string: marked.string.clone(),
            key: String::new(),
            args: Args::default(),
            ..*text
        };
        (Cow::Owned(resolved), marked)
    }

    /// Lays a text out, and asks the typesetter about it.
    fn inspect<T>(
        &self,
        text: &Text,
        width: Option<f32>,
        ask: impl FnOnce(&dyn Typesetter, Vec2) -> T,
    ) -> Option<T> {
        let (text, marked) = self.resolve(text);
        let mut typesetter = self
            .typesetter
            .as_ref()?
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let size = typesetter.set(&text, &marked.spans, width)?;
        Some(ask(&*typesetter, size))
    }

    pub fn measure(&self, text: &Text, width: Option<f32>) -> Option<Vec2> {
        self.inspect(text, width, |_, size| size)
    }
}

/// Says what a [`Text`] comes to in the player's language and fonts. That differs between machines, so no tick may take it.
#[resource(name = "quadrille:text_measure", transient)]
#[derive(Clone, Default)]
pub struct TextMeasure {
    pub(crate) context: TextContext,
    assets: Assets,
}

impl TextMeasure {
    /// Takes in the simulation's fonts, icons and [`Wording`], if it has a `TextMeasure`. Each frame and picture does so.
    pub fn refresh(simulation: &mut World) {
        if let Some(mut measure) = simulation.remove_resource::<Self>() {
            measure.context.refresh(simulation);
            measure.assets = simulation.find_resource().cloned().unwrap_or_default();
            simulation.insert_resource(measure);
        }
    }

    fn ready(&self) -> &TextContext {
        if let Some(typesetter) = &self.context.typesetter {
            (typesetter.lock().unwrap_or_else(PoisonError::into_inner))
                .set_fonts(&self.assets, &self.context.fonts);
        }
        &self.context
    }

    /// Its width and height, with lines broken at `width` if there is one. `None` while a font loads, and in a build that
    /// draws no text.
    pub fn size(&self, text: &Text, width: Option<f32>) -> Option<Vec2> {
        self.ready().measure(text, width)
    }

    /// Where its characters are, with no line broken.
    pub fn clusters(&self, text: &Text) -> Vec<Cluster> {
        (self
            .ready()
            .inspect(text, None, |it, _| it.clusters().to_vec()))
        .unwrap_or_default()
    }

    /// Its first character that no font has.
    pub fn missing(&self, text: &Text) -> Option<char> {
        self.ready().inspect(text, None, |it, _| it.missing())?
    }

    /// What it says, with the markup taken out.
    pub fn said(&self, text: &Text) -> Marked {
        match self.context.resolve(text) {
            (Cow::Borrowed(text), _) => Marked::plain(text.string.clone()),
            (_, marked) => marked,
        }
    }

    /// Whether the player's language is written from right to left.
    pub fn is_right_to_left(&self) -> bool {
        (self.context.wording.translator.as_ref()).is_some_and(|it| it.is_right_to_left())
    }

    /// A number that changes whenever any of the answers might.
    pub fn revision(&self) -> u64 {
        self.context.revision + self.assets.revision()
    }
}
