// This text ends each file that has switches, in a module that gives CONTROL, SLOTS and NUMBERS.
// It must compile in every edition and in a `no_std` crate, so all its paths start at `self`.

extern crate std;
use self::std::cell::RefCell;
use self::std::io::Write;
use self::std::marker::PhantomData;
use self::std::ops::Deref;
use self::std::prelude::v1::*;
use self::std::{env, fs, thread};

#[derive(Clone, Copy)]
enum State { NotAsked, Off, On, MakingDefault }

// Each test has a thread of its own, so each asks once for each switch.
self::std::thread_local!(static STATES: RefCell<[State; SLOTS]> = RefCell::new([State::NotAsked; SLOTS]));

fn set(slot: usize, state: State) {
    let _ = STATES.try_with(|states| states.borrow_mut()[slot] = state);
}

pub(crate) fn is_on(slot: usize) -> bool {
    match STATES.try_with(|states| states.borrow()[slot]).unwrap_or(State::Off) {
        State::Off => false,
        State::On => true,
        State::MakingDefault => crash(), // the default is made by this very function
        State::NotAsked => {
            set(slot, State::Off); // asking allocates, and an allocator may come back here
            let answer = ask(NUMBERS[slot]);
            set(slot, if answer { State::On } else { State::Off });
            answer
        }
    }
}

/// The running test, as a JSON string. nextest names it to the programs that a test starts, too.
fn key() -> String {
    let thread = thread::current();
    let thread_name = thread.name().filter(|name| *name != "main").unwrap_or("");
    let name = env::var("NEXTEST_TEST_NAME").unwrap_or(String::from(thread_name));
    let mut key = String::from("\"");
    for unit in name.encode_utf16() {
        if unit > 32 && unit < 127 && unit != b'"' as u16 && unit != b'\\' as u16 {
            key.push(unit as u8 as char);
        } else {
            key.push_str(&self::std::format!("\\u{:04x}", unit));
        }
    }
    key + "\""
}

fn ask(number: usize) -> bool {
    let key = key();
    let reached = fs::OpenOptions::new().append(true).open(self::std::format!("{}/reached.jsonl", CONTROL));
    if let Ok(mut file) = reached {
        // One write for each line, so that the lines of several threads do not mix.
        let _ = file.write_all(self::std::format!("[{}, {}]\n", number, key).as_bytes());
    }
    let plan = fs::read_to_string(self::std::format!("{}/plan.json", CONTROL)).unwrap_or_default();
    plan.split(|letter: char| !letter.is_ascii_digit()).any(|listed| listed == number.to_string())
}

pub(crate) fn crash() -> ! {
    self::std::panic!("AUDITOR_NO_EMPTY_VALUE")
}

// `empty::<T>(slot).value()` is the first of these that T allows: `Ok` of a default, a default, or a crash.
// The compiler follows `Deref` until it finds a `value` whose bounds hold.
pub(crate) struct AsOk<T>(AsDefault<T>);
pub(crate) struct AsDefault<T>(AsCrash<T>);
pub(crate) struct AsCrash<T>(Making, PhantomData<fn() -> T>);
struct Making(usize);

pub(crate) fn empty<T>(slot: usize) -> AsOk<T> {
    set(slot, State::MakingDefault);
    AsOk(AsDefault(AsCrash(Making(slot), PhantomData)))
}

impl Drop for Making {
    fn drop(&mut self) { set(self.0, State::On) }
}

impl<T: Default, E> AsOk<Result<T, E>> {
    pub(crate) fn value(&self) -> Result<T, E> { Ok(T::default()) }
}

impl<T: Default> AsDefault<T> {
    pub(crate) fn value(&self) -> T { T::default() }
}

impl<T> AsCrash<T> {
    pub(crate) fn value(&self) -> T { crash() }
}

impl<T> Deref for AsOk<T> {
    type Target = AsDefault<T>;
    fn deref(&self) -> &AsDefault<T> { &self.0 }
}

impl<T> Deref for AsDefault<T> {
    type Target = AsCrash<T>;
    fn deref(&self) -> &AsCrash<T> { &self.0 }
}
