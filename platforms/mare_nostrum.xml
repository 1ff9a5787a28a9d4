<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  The accelerated partition of MareNostrum 5 (BSC), as Open MPI 4.1 sees it with one of its four
  ports. The hosts, cores, seven islands and 200 Gb/s are published figures; the size of a
  switch is assumed. The rest is fitted to PICO's measurements (github.com/HLC-Lab/pico, MIT
  licence) with one rank a node, so the node is only a plausible one. See docs/validation.md.

  Calibrated by collsim. For collectives: median error 10.5%, worst 277.2%, over 91 times.

  Written by collsim: a three-level fat tree of 1120 hosts: 7 non-blocking groups of 5 leaf
  switches with 32 hosts each, and 160 uplinks from each group. Each link carries 200Gbps in
  each direction and adds 420.13ns.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:1.03302e-07:4.49614e-11;8191:1.41198e-07:0"/>
    <prop id="smpi/ois" value="0:1.03302e-07:4.49614e-11;8191:1.41198e-07:0"/>
    <prop id="smpi/or" value="0:1.99761e-07:4.49614e-11;8191:2.05503e-07:0"/>
    <prop id="smpi/async-small-thresh" value="8192"/>
    <prop id="smpi/send-is-detached-thresh" value="8192"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="8.01063GBps"/>
    <prop id="collsim/reduce-rate" value="5.94291GBps"/>
    <prop id="collsim/cache-size" value="193085410"/>
    <prop id="collsim/cache-speedup" value="1.74754"/>
    <prop id="collsim/fresh-memory-rate" value="6.27349GBps"/>
    <prop id="collsim/send-queue" value="yes"/>
    <prop id="collsim/sockets" value="2"/>
    <prop id="collsim/cross-socket-latency" value="400ns"/>
    <prop id="collsim/memory-bandwidth" value="143.108GBps"/>
    <prop id="collsim/flow-limit" value="24.9673GBps"/>
    <prop id="collsim/message-rate" value="250M/s"/>
    <prop id="collsim/intra-send-overhead" value="100ns"/>
    <prop id="collsim/intra-receive-overhead" value="100ns"/>
    <prop id="collsim/intra-eager-limit" value="4K"/>
    <prop id="collsim/rendezvous-overhead" value="173.219ns"/>
    <prop id="collsim/noise" value="3"/>
    <prop id="collsim/allocation" value="scattered"/>
    <prop id="collsim/validated-ranks" value="32..32"/>
    <prop id="collsim/validated-ppn" value="1..1"/>
    <prop id="collsim/validated-sizes" value="8..512M"/>
    <prop id="collsim/validated-error" value="11.8"/>
    <cluster id="cluster" prefix="node-" radical="0-1119" suffix="" speed="1Gf" core="80"
             bw="200Gbps" lat="420.13ns" loopback_bw="10GBps" loopback_lat="200ns"
             topology="FAT_TREE" topo_parameters="3;32,5,7;1,32,5;1,1,1"/>
  </zone>
</platform>
