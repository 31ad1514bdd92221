//! A bad network between two programs on this machine.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Each way. Jitter adds up to 40 ms, which also reorders packets.
const DELAY: Duration = Duration::from_millis(100);
const JITTER_MS: u64 = 40;
/// The percentage of packets that are lost, and of those that come twice.
const LOSS: u64 = 5;

pub struct Relay {
    /// What each program gives as its peer.
    pub addresses: [SocketAddr; 2],
    is_done: Arc<AtomicBool>,
    thread: JoinHandle<Counts>,
}

#[derive(Debug, Default)]
pub struct Counts {
    pub sent: u64,
    pub bytes: usize,
    pub lost: u64,
    pub doubled: u64,
    pub reordered: u64,
}

impl Relay {
    pub fn between(programs: [SocketAddr; 2]) -> Self {
        let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
        let is_done = Arc::new(AtomicBool::new(false));
        let stop = Arc::clone(&is_done);
        Self {
            addresses: sockets
                .each_ref()
                .map(|socket| socket.local_addr().unwrap()),
            is_done,
            thread: std::thread::spawn(move || carry(&sockets, programs, &stop)),
        }
    }

    pub fn stop(self) -> Counts {
        self.is_done.store(true, Ordering::Relaxed);
        self.thread.join().unwrap()
    }
}

fn carry(sockets: &[UdpSocket; 2], programs: [SocketAddr; 2], is_done: &AtomicBool) -> Counts {
    let (mut counts, mut luck, mut buffer) = (Counts::default(), 1u64, [0; 1 << 16]);
    let mut roll = |sides| {
        luck = (luck.wrapping_mul(6364136223846793005)).wrapping_add(1442695040888963407);
        (luck >> 33) % sides
    };
    // When each is due, to whom, and its number.
    let (mut flying, mut newest) = (Vec::<(Instant, usize, u64, Vec<u8>)>::new(), [0; 2]);
    sockets
        .iter()
        .for_each(|socket| socket.set_nonblocking(true).unwrap());
    while !is_done.load(Ordering::Relaxed) {
        for (from, socket) in sockets.iter().enumerate() {
            while let Ok(length) = socket.recv(&mut buffer) {
                let fate = roll(100);
                let (is_lost, is_doubled) = (fate < LOSS, fate >= 100 - LOSS);
                counts.sent += 1;
                counts.bytes += length;
                counts.lost += u64::from(is_lost);
                counts.doubled += u64::from(is_doubled);
                for _ in 0..u8::from(!is_lost) + u8::from(is_doubled) {
                    let due = Instant::now() + DELAY + Duration::from_millis(roll(JITTER_MS + 1));
                    flying.push((due, 1 - from, counts.sent, buffer[..length].to_vec()));
                }
            }
        }
        flying.sort_by_key(|packet| packet.0);
        let due = flying.partition_point(|packet| packet.0 <= Instant::now());
        for (_, to, number, bytes) in flying.drain(..due) {
            counts.reordered += u64::from(number < newest[to]);
            newest[to] = newest[to].max(number);
            _ = sockets[to].send_to(&bytes, programs[to]);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    counts
}
