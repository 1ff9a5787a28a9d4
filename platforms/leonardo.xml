<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  The Booster partition of Leonardo (CINECA), as Open MPI 4.1 sees it with one rank a node. The
  hosts, cores and 200 Gb/s are published figures. A non-blocking fat tree is assumed in place
  of its adaptively routed Dragonfly+, which SimGrid lacks. The other figures are fitted to the
  PICO measurements (github.com/HLC-Lab/pico, MIT licence); the node is
  a plausible one, not a measured one. See docs/validation.md.

  Calibrated by collsim without a node. A rendezvous's latency was then divided among the node's
  handshake and overheads, so that one message takes about as long as was fitted.

  Written by collsim: a three-level fat tree of 3456 hosts: 18 non-blocking groups of 16 leaf
  switches with 12 hosts each, and 192 uplinks from each group. Each link carries 200Gbps in
  each direction and adds 700.311ns.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;16399:0.17;131087:0.667"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:2.73858e-08:2.85812e-10;16383:2.84e-06:0"/>
    <prop id="smpi/ois" value="0:2.73858e-08:2.85812e-10;16383:2.84e-06:0"/>
    <prop id="smpi/or" value="0:2.73858e-08:2.85812e-10;16383:2.84e-06:0"/>
    <prop id="smpi/async-small-thresh" value="16384"/>
    <prop id="smpi/send-is-detached-thresh" value="16384"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="4.61056GBps"/>
    <prop id="collsim/reduce-rate" value="10.0181GBps"/>
    <prop id="collsim/cache-size" value="8M"/>
    <prop id="collsim/cache-speedup" value="1.90128"/>
    <prop id="collsim/fresh-memory-rate" value="2.97809GBps"/>
    <prop id="collsim/serial-exchange" value="16K"/>
    <prop id="collsim/send-queue" value="yes"/>
    <prop id="collsim/sockets" value="2"/>
    <prop id="collsim/cross-socket-latency" value="400ns"/>
    <prop id="collsim/memory-bandwidth" value="90.5097GBps"/>
    <prop id="collsim/message-rate" value="250M/s"/>
    <prop id="collsim/intra-send-overhead" value="100ns"/>
    <prop id="collsim/intra-receive-overhead" value="100ns"/>
    <prop id="collsim/intra-eager-limit" value="4K"/>
    <cluster id="cluster" prefix="node-" radical="0-3455" suffix="" speed="1Gf" core="32"
             bw="200Gbps" lat="700.311ns" loopback_bw="10GBps" loopback_lat="200ns"
             topology="FAT_TREE" topo_parameters="3;12,16,18;1,12,16;1,1,1"/>
  </zone>
</platform>
