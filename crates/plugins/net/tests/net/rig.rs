//! Machines on a simulated network.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use quadrille_assets::Platform;
use quadrille_ecs::Result;
use quadrille_net::{Match, Network, NetworkEvent, Transport};
use quadrille_runtime::{Game, Time};
use quadrille_save::SaveFolder;
use tempfile::TempDir;

type Tamper = Box<dyn FnMut(usize, usize, Vec<u8>) -> Vec<Vec<u8>> + Send>;

thread_local! {
    /// The machines that go on while one waits in [`Rig::leave`].
    static OTHERS: RefCell<Option<Rig>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct Wires {
    pub now: Duration,
    /// One way, in milliseconds. Jitter adds up to half as much again.
    pub delay: u64,
    /// The percentage of packets that are lost, and of those that come twice.
    pub loss: u64,
    /// Turns a packet from one machine to another into any others.
    pub tamper: Option<Tamper>,
    pub longest_packet: usize,
    pub luck: u64,
    /// From whom, to whom and when nothing gets through.
    cuts: Vec<(usize, usize, Range<Duration>)>,
    /// When each arrives, from whom and to whom.
    flying: Vec<(Duration, usize, usize, Vec<u8>)>,
}

pub fn roll(luck: &mut u64, sides: u64) -> u64 {
    *luck = (luck.wrapping_mul(6364136223846793005)).wrapping_add(1442695040888963407);
    (*luck >> 33) % sides
}

#[derive(Clone)]
pub struct Port {
    wires: Arc<Mutex<Wires>>,
    own: usize,
    peers: Vec<usize>,
}

impl Transport for Port {
    fn peers(&self) -> Vec<String> {
        Vec::from_iter(self.peers.iter().map(|peer| format!("machine-{peer}")))
    }

    fn send(&mut self, peer: usize, packet: &[u8]) {
        let (wires, to) = (&mut *self.wires.lock().unwrap(), self.peers[peer]);
        wires.longest_packet = wires.longest_packet.max(packet.len());
        let mut cuts = wires.cuts.iter();
        if cuts.any(|cut| (cut.0, cut.1) == (self.own, to) && cut.2.contains(&wires.now)) {
            return;
        }
        let packets = match &mut wires.tamper {
            Some(tamper) => tamper(self.own, to, packet.to_vec()),
            None => vec![packet.to_vec()],
        };
        for packet in packets {
            let fate = roll(&mut wires.luck, 100);
            for _ in 0..usize::from(fate >= wires.loss) + usize::from(fate >= 100 - wires.loss) {
                let delay = wires.delay + roll(&mut wires.luck, wires.delay / 2 + 1);
                let due = wires.now + Duration::from_millis(delay);
                wires.flying.push((due, self.own, to, packet.clone()));
            }
        }
    }

    fn receive(&mut self) -> Option<(usize, Vec<u8>)> {
        let wires = &mut *self.wires.lock().unwrap();
        let place = (wires.flying.iter()).position(|it| it.0 <= wires.now && it.2 == self.own)?;
        let (_, from, _, packet) = wires.flying.remove(place);
        let peer = self.peers.iter().position(|&peer| peer == from);
        Some((peer.unwrap_or(usize::MAX), packet))
    }

    fn wait(&mut self) {
        OTHERS.with_borrow_mut(|others| match others {
            Some(rig) => rig.frame(),
            None => self.wires.lock().unwrap().now += Duration::from_millis(10),
        });
    }
}

struct Computer(Arc<Mutex<Wires>>, TempDir);

impl Platform for Computer {
    fn now(&self) -> Duration {
        self.0.lock().unwrap().now
    }

    fn threads(&self) -> usize {
        1
    }

    fn game_folder(&self) -> std::path::PathBuf {
        self.1.path().into()
    }

    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(self.1.path()))
    }
}

pub struct Machine {
    pub game: Game,
    /// How it ended, if it has.
    pub outcome: Option<Result<(), String>>,
    pub events: Vec<NetworkEvent>,
    /// It has no frames while this is set.
    pub is_frozen: bool,
}

impl Machine {
    fn new(game: Game) -> Self {
        Self {
            game,
            outcome: None,
            events: Vec::new(),
            is_frozen: false,
        }
    }

    pub fn network(&self) -> &Network {
        self.game.world().resource().unwrap()
    }

    pub fn error(&self) -> &str {
        self.outcome.as_ref().unwrap().as_ref().unwrap_err()
    }
}

#[derive(Default)]
pub struct Rig {
    pub wires: Arc<Mutex<Wires>>,
    pub machines: Vec<Machine>,
    /// Frames and ticks a second, if not 60.
    pub rate: Option<f64>,
}

impl Rig {
    pub fn new(delay: u64, loss: u64) -> Self {
        let rig = Self::default();
        let mut wires = rig.wires.lock().unwrap();
        (wires.delay, wires.loss) = (delay, loss);
        drop(wires);
        rig
    }

    pub fn seeded(delay: u64, loss: u64, luck: u64) -> Self {
        let rig = Self::new(delay, loss);
        rig.wires.lock().unwrap().luck = luck;
        rig
    }

    /// Drops all that one machine sends to another within these seconds from now.
    pub fn cut(&self, from: usize, to: usize, seconds: Range<f64>) {
        let wires = &mut *self.wires.lock().unwrap();
        let at = |seconds| wires.now + Duration::from_secs_f64(seconds);
        let during = at(seconds.start)..at(seconds.end);
        wires.cuts.push((from, to, during));
    }

    /// Has a machine say goodbye, as when its window is closed. The others run while it waits.
    pub fn leave(&mut self, number: usize) {
        let mut leaver = Machine::new(self.game());
        leaver.is_frozen = true;
        std::mem::swap(&mut leaver, &mut self.machines[number]);
        OTHERS.set(Some(std::mem::take(self)));
        leaver.outcome = Some(leaver.game.leave_match().map_err(|error| error.to_string()));
        *self = OTHERS.take().unwrap();
        self.machines[number] = leaver;
    }

    /// An empty game with a clock and a disk of the rig's.
    pub fn game(&self) -> Game {
        let mut game = quadrille_testing::game("test");
        game.set_platform(Computer(
            Arc::clone(&self.wires),
            tempfile::tempdir().unwrap(),
        ));
        if let Some(rate) = self.rate {
            let time = game.world_mut().resource_mut::<Time>().unwrap();
            time.set_rate(rate).unwrap();
        }
        game
    }

    /// The next machine's transport.
    pub fn port(&self, peers: impl IntoIterator<Item = usize>) -> Port {
        Port {
            wires: Arc::clone(&self.wires),
            own: self.machines.len(),
            peers: peers.into_iter().collect(),
        }
    }

    /// The next machine's part as the player of its own number.
    pub fn player_of(&self, players: usize) -> Match {
        let own = self.machines.len();
        Match::player(
            own,
            self.port((0..players).rev().filter(|&other| other != own)),
        )
    }

    pub fn add(&mut self, mut game: Game, part: Match) {
        part.join(&mut game).unwrap();
        game.record().unwrap();
        self.machines.push(Machine::new(game));
    }

    fn rate(&self) -> f64 {
        self.rate.unwrap_or(60.0)
    }

    pub fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds * self.rate()).round() as usize {
            self.frame();
        }
    }

    fn frame(&mut self) {
        self.wires.lock().unwrap().now += Duration::from_secs_f64(1.0 / self.rate());
        let machines = self.machines.iter_mut();
        for machine in machines.filter(|it| it.outcome.is_none() && !it.is_frozen) {
            let confirmed = machine.network().confirmed_tick();
            let outcome = machine.game.frame().map_err(|error| error.to_string());
            assert!(machine.network().confirmed_tick() >= confirmed);
            assert!(machine.game.tick_count() >= confirmed);
            let events = machine.network().events().to_vec();
            machine.events.extend(events);
            if outcome.is_err() || machine.game.is_over() {
                machine.outcome = Some(outcome);
            }
        }
    }

    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..600 {
            self.frame();
            if is_done(self) {
                return;
            }
        }
        panic!("it has not happened in 600 frames");
    }

    /// Runs until each machine that is not frozen has ended, and returns the seconds that took.
    pub fn finish(&mut self) -> u64 {
        for seconds in 0..200 {
            if self
                .machines
                .iter()
                .all(|it| it.outcome.is_some() || it.is_frozen)
            {
                return seconds;
            }
            self.run(1.0);
        }
        panic!("the match hangs");
    }

    /// The one checksum with which these machines ended well.
    pub fn checksum_of(&mut self, machines: impl IntoIterator<Item = usize>) -> u64 {
        let mut sums = Vec::from_iter(machines.into_iter().map(|number| {
            let machine = &mut self.machines[number];
            assert_eq!(machine.outcome, Some(Ok(())), "machine {number}");
            machine.game.checksum().unwrap()
        }));
        sums.dedup();
        assert_eq!(sums.len(), 1, "{sums:x?}");
        sums[0]
    }
}
