//! Gives the widgets to the system's screen reader through accesskit, and takes back what it asks of them.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};

use accesskit::{
    Action, ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, Node, NodeId,
    Rect, Role, TreeId, TreeInfo, TreeUpdate,
};
use accesskit_winit::Adapter;
use quadrille_runtime::Game;
use quadrille_window::{AccessNode, AccessRequest, AccessRole, ScreenReader};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

/// No widget has this id.
const WINDOW: NodeId = NodeId(0);

enum ReaderNews {
    Listens(bool),
    Asks(u64, AccessRequest),
}

/// accesskit calls it on a thread of its own.
#[derive(Clone)]
struct ReaderHandler(Sender<ReaderNews>);

impl ActivationHandler for ReaderHandler {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        _ = self.0.send(ReaderNews::Listens(true));
        None
    }
}

impl DeactivationHandler for ReaderHandler {
    fn deactivate_accessibility(&mut self) {
        _ = self.0.send(ReaderNews::Listens(false));
    }
}

impl ActionHandler for ReaderHandler {
    fn do_action(&mut self, request: ActionRequest) {
        let asked = match request.action {
            Action::Click => AccessRequest::Click,
            Action::Focus => AccessRequest::Focus,
            Action::Increment => AccessRequest::Increase,
            Action::Decrement => AccessRequest::Decrease,
            _ => return,
        };
        _ = self.0.send(ReaderNews::Asks(request.target_node.0, asked));
    }
}

pub(crate) struct SystemReader {
    adapter: Adapter,
    news: Receiver<ReaderNews>,
    /// The nodes and the focus that it was last given.
    sent: Option<(Vec<AccessNode>, Option<u64>)>,
}

impl SystemReader {
    /// The window must be hidden, and this shows it.
    pub(crate) fn new(event_loop: &ActiveEventLoop, window: &Window) -> Self {
        let (sender, news) = channel();
        let handler = ReaderHandler(sender);
        let adapter = Adapter::with_direct_handlers(
            event_loop,
            window,
            handler.clone(),
            handler.clone(),
            handler,
        );
        window.set_visible(true);
        Self {
            adapter,
            news,
            sent: None,
        }
    }

    pub(crate) fn handle_event(&mut self, window: &Window, event: &WindowEvent) {
        self.adapter.process_event(window, event);
    }

    /// It comes after a picture, which is when the widgets fill in the resource.
    pub(crate) fn update(&mut self, game: &mut Game) {
        let title = game.title().to_owned();
        let reader = game.transients_mut().resource_or_default::<ScreenReader>();
        for news in self.news.try_iter() {
            match news {
                ReaderNews::Listens(is_active) => (reader.is_active, self.sent) = (is_active, None),
                ReaderNews::Asks(id, request) => reader.requests.push((id, request)),
            }
        }
        if reader.is_active
            && !self
                .sent
                .as_ref()
                .is_some_and(|it| it.0 == reader.nodes && it.1 == reader.focus)
        {
            self.adapter.update_if_active(|| tree_of(reader, title));
            self.sent = Some((reader.nodes.clone(), reader.focus));
        }
    }
}

fn tree_of(reader: &ScreenReader, title: String) -> TreeUpdate {
    let mut window = Node::new(Role::Window);
    window.set_label(title);
    let (mut nodes, mut places) = (vec![(WINDOW, window)], HashMap::new());
    for widget in &reader.nodes {
        let parent = widget
            .parent
            .and_then(|it| places.get(&it).copied())
            .unwrap_or(0);
        nodes[parent].1.push_child(NodeId(widget.id));
        places.insert(widget.id, nodes.len());
        nodes.push((NodeId(widget.id), node_of(widget)));
    }
    TreeUpdate {
        nodes,
        tree: Some(TreeInfo::new(WINDOW)),
        tree_id: TreeId::ROOT,
        focus: reader
            .focus
            .filter(|it| places.contains_key(it))
            .map_or(WINDOW, NodeId),
    }
}

fn node_of(widget: &AccessNode) -> Node {
    let mut node = Node::new(match widget.role {
        AccessRole::Group => Role::GenericContainer,
        AccessRole::Label => Role::Label,
        AccessRole::Image => Role::Image,
        AccessRole::Bar => Role::ProgressIndicator,
        AccessRole::Button => Role::Button,
        AccessRole::Toggle => Role::Switch,
        AccessRole::Radio => Role::RadioButton,
        AccessRole::Slider => Role::Slider,
        AccessRole::DropDown => Role::ComboBox,
        AccessRole::Tabs => Role::TabList,
        AccessRole::List => Role::List,
        AccessRole::TextField => Role::TextInput,
        AccessRole::Password => Role::PasswordInput,
        AccessRole::Dialog => Role::Dialog,
    });
    let [corner, size] = widget.bounds.map(|it| it.as_dvec2());
    node.set_bounds(Rect::new(
        corner.x,
        corner.y,
        corner.x + size.x,
        corner.y + size.y,
    ));
    match widget.role {
        // accesskit has a label's text as its value.
        AccessRole::Label => node.set_value(&*widget.label),
        _ => node.set_label(&*widget.label),
    }
    if !widget.description.is_empty() {
        node.set_description(&*widget.description);
    }
    if let Some(value) = &widget.value {
        node.set_value(&**value);
    }
    if let Some([value, least, most]) = widget.range {
        node.set_numeric_value(value.into());
        node.set_min_numeric_value(least.into());
        node.set_max_numeric_value(most.into());
    }
    if let Some(is_on) = widget.is_on {
        node.set_toggled(is_on.into());
    }
    if widget.is_disabled {
        node.set_disabled();
    }
    let actions: &[Action] = match widget.role {
        _ if !widget.is_focusable => &[],
        AccessRole::Slider => &[Action::Focus, Action::Increment, Action::Decrement],
        _ => &[Action::Focus, Action::Click],
    };
    actions.iter().for_each(|&action| node.add_action(action));
    node
}
