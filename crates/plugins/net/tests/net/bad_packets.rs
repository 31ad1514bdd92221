use std::net::UdpSocket;

use quadrille_net::{MAX_PACKET, Match, Transport, Udp};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::duel::{duel, duel_among, duel_by, offline};
use crate::rig::{Rig, roll};

fn mutate(packet: &mut Vec<u8>, luck: &mut u64) {
    let place = roll(luck, packet.len() as u64) as usize;
    match roll(luck, 5) {
        0 => packet.truncate(place.max(3)),
        1 => packet[place] ^= 1 << roll(luck, 8),
        2 => packet[place] = roll(luck, 256) as u8,
        // The mark of a number of 4 or 8 bytes, and a large one.
        3 => drop(packet.splice(place..=place, [252, 0xfe, 0xff, 0xff, 0xff])),
        _ => drop(packet.splice(place..=place, [253, 255, 255, 255, 255, 255, 255, 255, 255])),
    }
}

#[test]
fn damaged_empty_and_oversized_packets_change_nothing() {
    let (mut rig, mut luck) = (duel_among(Rig::new(30, 0), 2, 100), 1);
    rig.wires.lock().unwrap().tamper = Some(Box::new(move |_, _, packet| {
        let mut damaged = packet.clone();
        mutate(&mut damaged, &mut luck);
        vec![
            damaged,
            Vec::new(),
            packet.repeat(MAX_PACKET / packet.len() + 1),
            packet,
        ]
    }));
    rig.finish();
    assert_eq!(rig.checksum_of(0..2), offline(duel(&rig, 2, 100), 2));
}

/// A peer that sends nonsense with the right hash can spoil a match, but no more than that.
#[test]
fn nonsense_with_the_right_hash_causes_no_panic_and_no_hang() {
    let rounds = std::env::var("QUADRILLE_MUTATIONS")
        .map_or(25, |count| count.parse::<u64>().unwrap() / 100);
    for seed in 0..rounds {
        let mut rig = Rig::new(10, 0);
        let timeout = std::time::Duration::from_secs(1);
        rig.add(
            duel(&rig, 2, 60),
            Match::player(0, rig.port([1, 2]))
                .with_spectators(1)
                .with_timeout(timeout),
        );
        rig.add(duel(&rig, 2, 60), rig.player_of(2).with_timeout(timeout));
        rig.add(
            duel_by(&rig, "", 60),
            Match::spectator(rig.port([0])).with_timeout(timeout),
        );
        let (mut nonces, mut luck) = ([0; 3], seed);
        rig.wires.lock().unwrap().tamper = Some(Box::new(move |from, to, packet| {
            let kind = packet[2];
            if let (0, Some(nonce)) = (kind, packet[4..].first_chunk()) {
                nonces[from] = u64::from_le_bytes(*nonce);
            }
            // One kind at a time, as a bad hello would end the match before the others are sent.
            if u64::from(kind) != (seed % 6).min(3) {
                return vec![packet];
            }
            let mut forged = packet[..packet.len() - 4].to_vec();
            mutate(&mut forged, &mut luck);
            let hash = xxh3_64_with_seed(&forged, if kind == 0 { 0 } else { nonces[to] });
            forged.extend((hash as u32).to_le_bytes());
            vec![forged, packet]
        }));
        rig.finish();
    }
}

#[test]
fn socket_drops_strangers_and_oversized_packets() {
    let [own, peer, stranger] = [(); 3].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let address = own.local_addr().unwrap();
    let mut udp = Udp::new(own, &[peer.local_addr().unwrap().to_string()]).unwrap();
    stranger.send_to(b"stranger", address).unwrap();
    peer.send_to(&[0; MAX_PACKET + 1], address).unwrap();
    peer.send_to(b"peer", address).unwrap();
    let first = (0..5000).find_map(|_| {
        udp.wait();
        udp.receive()
    });
    assert_eq!(first, Some((0, b"peer".to_vec())));
}

#[test]
fn socket_on_the_ipv6_wildcard_talks_to_peers_of_both_families() {
    let peers = ["127.0.0.1:0", "[::1]:0"].map(|address| UdpSocket::bind(address).unwrap());
    let names = (peers.each_ref()).map(|peer| peer.local_addr().unwrap().to_string());
    let mut udp = Udp::bind("[::]:0", &names).unwrap();
    for (number, peer) in peers.iter().enumerate() {
        peer.set_read_timeout(Some(std::time::Duration::from_secs(60)))
            .unwrap();
        udp.send(number, b"ping");
        let (_, from) = peer.recv_from(&mut [0; 4]).unwrap();
        peer.send_to(b"pong", from).unwrap();
        let answer = (0..60_000).find_map(|_| {
            udp.wait();
            udp.receive()
        });
        assert_eq!(answer, Some((number, b"pong".to_vec())));
    }
}
