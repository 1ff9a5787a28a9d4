<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  The Booster partition of Leonardo (CINECA), as Open MPI 4.1 sees it. The hosts, cores and 200
  Gb/s are published figures. A fat tree is assumed in place of its Dragonfly+, which SimGrid
  lacks. The rest is fitted to PICO's measurements (github.com/HLC-Lab/pico, MIT licence). See
  docs/validation.md.

  Calibrated by collsim. For collectives: median error 14.8%, worst 229.7%, over 139 times.

  Written by collsim: a three-level fat tree of 3456 hosts: 18 non-blocking groups of 16 leaf
  switches with 12 hosts each, and 192 uplinks from each group. Each link carries 200Gbps in
  each direction and adds 802.404ns.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:3.67091e-07:9.7706e-11;16383:1.01193e-06:0"/>
    <prop id="smpi/ois" value="0:3.67091e-07:9.7706e-11;16383:1.01193e-06:0"/>
    <prop id="smpi/or" value="0:1.67817e-07:9.7706e-11;16383:8.79082e-07:0"/>
    <prop id="smpi/async-small-thresh" value="16384"/>
    <prop id="smpi/send-is-detached-thresh" value="16384"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="11.2732GBps"/>
    <prop id="collsim/reduce-rate" value="5.1436GBps"/>
    <prop id="collsim/cache-size" value="16414934"/>
    <prop id="collsim/cache-speedup" value="2.24924"/>
    <prop id="collsim/fresh-memory-rate" value="3.20636GBps"/>
    <prop id="collsim/send-queue" value="yes"/>
    <prop id="collsim/sockets" value="1"/>
    <prop id="collsim/memory-bandwidth" value="31.9783GBps"/>
    <prop id="collsim/message-rate" value="178.422M/s"/>
    <prop id="collsim/intra-eager-limit" value="4K"/>
    <prop id="collsim/rendezvous-overhead" value="300.007ns"/>
    <prop id="collsim/intra-overheads" value="0:1.22355e-07:6.80038e-11;4095:1.34769e-06:0"/>
    <prop id="collsim/noise" value="3"/>
    <prop id="collsim/allocation" value="scattered"/>
    <prop id="collsim/validated-ranks" value="128..2048"/>
    <prop id="collsim/validated-ppn" value="1..32"/>
    <prop id="collsim/validated-sizes" value="4..512M"/>
    <prop id="collsim/validated-error" value="15.9"/>
    <cluster id="cluster" prefix="node-" radical="0-3455" suffix="" speed="1Gf" core="32"
             bw="200Gbps" lat="802.404ns" loopback_bw="7.6126GBps" loopback_lat="427.428ns"
             topology="FAT_TREE" topo_parameters="3;12,16,18;1,12,16;1,1,1"/>
  </zone>
</platform>
