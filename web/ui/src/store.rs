//! Two kinds of state: one that callbacks change in place, and one that a worker supplies.

use std::ops::Deref;
use std::rc::Rc;

use yew::prelude::*;

struct Cell<T>(Rc<T>);

impl<T: Clone> Reducible for Cell<T> {
    type Action = Box<dyn FnOnce(&mut T)>;

    fn reduce(self: Rc<Self>, change: Self::Action) -> Rc<Self> {
        let mut value = T::clone(&self.0);
        change(&mut value);
        Rc::new(Self(Rc::new(value)))
    }
}

/// A value as it stood at this render, and the way to change it.
#[derive(Clone)]
pub struct Store<T: Clone> {
    value: Rc<T>,
    dispatcher: UseReducerDispatcher<Cell<T>>,
}

#[hook]
pub fn use_store<T: Clone + 'static, F: FnOnce() -> T>(start: F) -> Store<T> {
    let cell = use_reducer(|| Cell(Rc::new(start())));
    Store {
        value: cell.0.clone(),
        dispatcher: cell.dispatcher(),
    }
}

impl<T: Clone + 'static> Store<T> {
    pub fn update(&self, change: impl FnOnce(&mut T) + 'static) {
        self.dispatcher.dispatch(Box::new(change));
    }

    /// A callback that makes a change.
    pub fn on<E: 'static>(&self, change: impl Fn(&mut T, E) + 'static) -> Callback<E> {
        let (store, change) = (self.clone(), Rc::new(change));
        Callback::from(move |event| {
            let change = change.clone();
            store.update(move |value| change(value, event));
        })
    }
}

impl<T: Clone> Deref for Store<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Clone> PartialEq for Store<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.value, &other.value)
    }
}

/// The latest answer to a question that keeps changing, with the question that it answers. The one
/// before stays until then, so nothing flickers.
#[hook]
pub fn use_answer<Q, A, F>(question: Q, ask: F) -> Option<Rc<(Q, A)>>
where
    Q: Clone + PartialEq + 'static,
    A: 'static,
    F: AsyncFnOnce(Q) -> Option<A> + 'static,
{
    let answer = use_state(|| None);
    let setter = answer.setter();
    use_effect_with(question, move |question| {
        let (question, wanted) = (question.clone(), Rc::new(()));
        let is_wanted = Rc::downgrade(&wanted);
        wasm_bindgen_futures::spawn_local(async move {
            let answer = ask(question.clone()).await;
            if is_wanted.upgrade().is_some() {
                setter.set(answer.map(|answer| Rc::new((question, answer))));
            }
        });
        || drop(wanted)
    });
    (*answer).clone()
}
