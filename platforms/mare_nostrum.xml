<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  The accelerated partition of MareNostrum 5 (BSC), as Open MPI 4.1 sees it with one rank a node
  and one of its four ports. The hosts, cores, seven islands and 200 Gb/s are published figures.
  The size of a switch and the lack of oversubscription are assumed. The other figures are
  fitted to the PICO measurements (github.com/HLC-Lab/pico, MIT licence) on 32 nodes; the node is
  a plausible one, not a measured one. See docs/validation.md.

  Calibrated by collsim without a node. A rendezvous's latency was then divided among the node's
  handshake and overheads, so that one message takes about as long as was fitted.

  Written by collsim: a three-level fat tree of 1120 hosts: 7 non-blocking groups of 5 leaf
  switches with 32 hosts each, and 160 uplinks from each group. Each link carries 200Gbps in
  each direction and adds 1.50596us.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;16399:0.01;131087:0.01"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:1.47864e-07:9.36053e-11;16383:1.07e-06:0"/>
    <prop id="smpi/ois" value="0:1.47864e-07:9.36053e-11;16383:1.07e-06:0"/>
    <prop id="smpi/or" value="0:1.47864e-07:9.36053e-11;16383:1.07e-06:0"/>
    <prop id="smpi/async-small-thresh" value="16384"/>
    <prop id="smpi/send-is-detached-thresh" value="16384"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="7.1911GBps"/>
    <prop id="collsim/reduce-rate" value="6.64767GBps"/>
    <prop id="collsim/cache-size" value="8M"/>
    <prop id="collsim/cache-speedup" value="2.57077"/>
    <prop id="collsim/fresh-memory-rate" value="6.34547GBps"/>
    <prop id="collsim/serial-exchange" value="16K"/>
    <prop id="collsim/send-queue" value="yes"/>
    <prop id="collsim/sockets" value="2"/>
    <prop id="collsim/cross-socket-latency" value="400ns"/>
    <prop id="collsim/memory-bandwidth" value="143.108GBps"/>
    <prop id="collsim/message-rate" value="250M/s"/>
    <prop id="collsim/intra-send-overhead" value="100ns"/>
    <prop id="collsim/intra-receive-overhead" value="100ns"/>
    <prop id="collsim/intra-eager-limit" value="4K"/>
    <cluster id="cluster" prefix="node-" radical="0-1119" suffix="" speed="1Gf" core="80"
             bw="200Gbps" lat="1.50596us" loopback_bw="10GBps" loopback_lat="200ns"
             topology="FAT_TREE" topo_parameters="3;32,5,7;1,32,5;1,1,1"/>
  </zone>
</platform>
