//! The `Transport` trait, which carries packets between machines, and its UDP implementation.

use std::io;
use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::time::Duration;

use quadrille_ecs::{Error, Result};

use crate::packet::MAX_PACKET;

/// Carries packets to and from a fixed list of peers, which it numbers from 0.
///
/// Packets may be lost, damaged, repeated or reordered. Nearly all are under 1,300 bytes, and none
/// is over [`MAX_PACKET`].
pub trait Transport: Send + 'static {
    /// What messages call each peer, such as its address.
    fn peers(&self) -> Vec<String>;

    /// Sends a packet, or drops it. It must not wait.
    fn send(&mut self, peer: usize, packet: &[u8]);

    /// A packet that has arrived, with the peer that sent it. It must not wait.
    fn receive(&mut self) -> Option<(usize, Vec<u8>)>;

    /// Waits until a packet may have arrived, for a few milliseconds at most. A game in a window
    /// calls it only as it leaves.
    fn wait(&mut self) {
        // A page cannot sleep.
        if cfg!(not(target_family = "wasm")) {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// How many packets one call throws away, so that a flood of them does not stop the game.
const MAX_DROPPED: usize = 1024;

/// A UDP socket that hears only its peers.
#[derive(Debug)]
pub struct Udp {
    socket: UdpSocket,
    peers: Vec<SocketAddr>,
}

impl Udp {
    /// Listens on an address such as `"0.0.0.0:7000"`. A peer is an address or a host's name, with a port.
    /// On `"[::]:7000"` it reaches both IPv6 and IPv4 peers.
    ///
    /// # Errors
    ///
    /// If an address cannot be understood, listened on or sent to, or a peer is given twice.
    pub fn bind(listen: &str, peers: &[impl AsRef<str>]) -> Result<Self> {
        let refused = |cause| Error::new(format!("cannot listen on {listen:?}: {cause}"));
        Self::new(listen_on(listen).map_err(refused)?, peers)
    }

    /// The same, on a socket that is bound already.
    pub fn new(socket: UdpSocket, peers: &[impl AsRef<str>]) -> Result<Self> {
        socket.set_nonblocking(true)?;
        let (own, mut addresses) = (socket.local_addr()?, Vec::new());
        for peer in peers.iter().map(AsRef::as_ref) {
            let address =
                resolve(peer, own).and_then(|address| match addresses.contains(&address) {
                    true => Err("it is given twice".into()),
                    false => Ok(address),
                });
            let refused =
                |cause| Error::new(format!("cannot play with the peer {peer:?}: {cause}"));
            addresses.push(address.map_err(refused)?);
        }
        let peers = addresses;
        Ok(Self { socket, peers })
    }
}

/// Binds to the first of a name's addresses that can be had.
#[cfg(not(target_family = "wasm"))]
fn listen_on(name: &str) -> io::Result<UdpSocket> {
    use socket2::{Domain, Socket, Type};

    let bind = |address: SocketAddr| {
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        if address.is_ipv6() {
            // Windows, and a Linux that is set so, would otherwise keep IPv4 peers out.
            socket.set_only_v6(false)?;
        }
        socket.bind(&address.into())?;
        Ok(socket.into())
    };
    let none = Err(io::Error::other("it has no address"));
    (name.to_socket_addrs()?).fold(none, |bound, address| bound.or_else(|_| bind(address)))
}

#[cfg(target_family = "wasm")]
fn listen_on(_: &str) -> io::Result<UdpSocket> {
    Err(io::Error::other("a browser has no UDP"))
}

/// The address in the form in which the socket will report it.
fn resolve(peer: &str, own: SocketAddr) -> Result<SocketAddr, String> {
    let found = Vec::from_iter(peer.to_socket_addrs().map_err(|error| error.to_string())?);
    if found
        .iter()
        .any(|address| address.port() == 0 || address.ip().is_unspecified())
    {
        return Err("it needs the other machine's own address and port".into());
    }
    let alike = found
        .iter()
        .find(|address| address.is_ipv4() == own.is_ipv4());
    let mapped = found.iter().find_map(|address| match address.ip() {
        IpAddr::V4(ip) if own.ip().is_unspecified() => {
            Some((ip.to_ipv6_mapped(), address.port()).into())
        }
        _ => None,
    });
    match alike.copied().or(mapped) {
        None => Err(format!("one of it and {own} is IPv4, and the other IPv6")),
        Some(address) if address == own => Err("that is where this game listens".into()),
        Some(address) if own.ip().is_loopback() && !address.ip().to_canonical().is_loopback() => {
            Err(format!(
                "{own} reaches only this machine\n  help: listen on 0.0.0.0:{}",
                own.port()
            ))
        }
        Some(address) => Ok(address),
    }
}

impl Transport for Udp {
    fn peers(&self) -> Vec<String> {
        Vec::from_iter(self.peers.iter().map(SocketAddr::to_string))
    }

    fn send(&mut self, peer: usize, packet: &[u8]) {
        // A failure is a lost packet, and silence is reported if it lasts.
        if let Some(Err(error)) = self
            .peers
            .get(peer)
            .map(|to| self.socket.send_to(packet, to))
        {
            tracing::debug!("cannot send to {}: {error}", self.peers[peer]);
        }
    }

    fn receive(&mut self) -> Option<(usize, Vec<u8>)> {
        let mut buffer = [0; MAX_PACKET + 1];
        for _ in 0..MAX_DROPPED {
            match self.socket.recv_from(&mut buffer) {
                Ok((length, from)) if length <= MAX_PACKET => {
                    let is_sender =
                        |it: &SocketAddr| (it.ip(), it.port()) == (from.ip(), from.port());
                    if let Some(peer) = self.peers.iter().position(is_sender) {
                        return Some((peer, buffer[..length].to_vec()));
                    }
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports an oversized packet, and one that found no listener, as errors.
                Ok(_) | Err(_) => {}
            }
        }
        None
    }
}
