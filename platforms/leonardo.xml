<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  The Booster partition of Leonardo (CINECA), as Open MPI 4.1 sees it. The hosts, cores and 200
  Gb/s are published figures. A fat tree is assumed in place of its Dragonfly+, which SimGrid
  lacks. The rest is fitted to PICO's measurements (github.com/HLC-Lab/pico, MIT licence). See
  docs/validation.md.

  Calibrated by collsim. For collectives: median error 15.6%, worst 222.1%, over 139 times.

  Written by collsim: a three-level fat tree of 3456 hosts: 18 non-blocking groups of 16 leaf
  switches with 12 hosts each, and 192 uplinks from each group. Each link carries 200Gbps in
  each direction and adds 784.187ns.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:3.63644e-07:1.18943e-10;16383:3.63644e-07:0"/>
    <prop id="smpi/ois" value="0:3.63644e-07:1.18943e-10;16383:3.63644e-07:0"/>
    <prop id="smpi/or" value="0:1.86387e-07:1.18943e-10;16383:1.86387e-07:0"/>
    <prop id="smpi/async-small-thresh" value="16384"/>
    <prop id="smpi/send-is-detached-thresh" value="16384"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="9.74935GBps"/>
    <prop id="collsim/reduce-rate" value="5.24974GBps"/>
    <prop id="collsim/cache-size" value="22461770"/>
    <prop id="collsim/cache-speedup" value="1.99326"/>
    <prop id="collsim/fresh-memory-rate" value="3.37811GBps"/>
    <prop id="collsim/send-queue" value="yes"/>
    <prop id="collsim/sockets" value="1"/>
    <prop id="collsim/memory-bandwidth" value="31.6717GBps"/>
    <prop id="collsim/message-rate" value="78.3139M/s"/>
    <prop id="collsim/intra-eager-limit" value="4K"/>
    <prop id="collsim/rendezvous-overhead" value="251.444ns"/>
    <prop id="collsim/intra-overheads" value="0:1.20439e-07:5.99697e-11;4095:6.78154e-07:0"/>
    <prop id="collsim/noise" value="3"/>
    <prop id="collsim/allocation" value="scattered"/>
    <prop id="collsim/validated-ranks" value="128..2048"/>
    <prop id="collsim/validated-ppn" value="1..32"/>
    <prop id="collsim/validated-sizes" value="4..512M"/>
    <prop id="collsim/validated-error" value="17.0"/>
    <cluster id="cluster" prefix="node-" radical="0-3455" suffix="" speed="1Gf" core="32"
             bw="200Gbps" lat="784.187ns" loopback_bw="6.95313GBps" loopback_lat="371.131ns"
             topology="FAT_TREE" topo_parameters="3;12,16,18;1,12,16;1,1,1"/>
  </zone>
</platform>
