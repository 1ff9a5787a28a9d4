<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  Summit (ORNL), as Open MPI saw it in 2020 with UCX and knem. The hosts, their 42 usable cores
  and two ports, and the non-blocking fat tree are published figures; the size of a group is
  assumed. The rest is fitted to collectives measured by T. Naughton
  (github.com/naughtont3/ompi-collectives-tuning, BSD licence) and ping-pongs measured by A.
  Bienz (github.com/bienz2/BenchPress). See docs/validation.md.

  Calibrated by collsim. For ping-pong between nodes: median error 0.4%, worst 10.7%, over 18
  times. For ping-pong within a node: median error 66.3%, worst 164.8%, over 18 times. For
  collectives: median error 21.2%, worst 400.5%, over 1374 times.

  Written by collsim: a three-level fat tree of 4608 hosts: 16 non-blocking groups of 16 leaf
  switches with 18 hosts each, and 288 uplinks from each group. Each link carries 100Gbps in
  each direction and adds 330.844ns.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;26:0.635092;196:1.38207;1463:2.0898;5808:3.30837;22265:8.73421;92697:11.369;262159:9.36898"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:7.21248e-07:0;10:7.21248e-07:5.47425e-10;180:7.21248e-07:1.8092e-10;1447:7.21248e-07:1.25293e-10;5792:7.21248e-07:8.3472e-11;22249:7.21248e-07:2.7934e-12;92681:7.21248e-07:6.46235e-27"/>
    <prop id="smpi/ois" value="0:7.21248e-07:0;10:7.21248e-07:5.47425e-10;180:7.21248e-07:1.8092e-10;1447:7.21248e-07:1.25293e-10;5792:7.21248e-07:8.3472e-11;22249:7.21248e-07:2.7934e-12;92681:7.21248e-07:6.46235e-27"/>
    <prop id="smpi/or" value="0:2.19838e-07:0;10:2.19838e-07:5.47425e-10;180:2.19838e-07:1.8092e-10;1447:2.19838e-07:1.25293e-10;5792:2.19838e-07:8.3472e-11;22249:2.19838e-07:2.7934e-12;92681:2.19838e-07:6.46235e-27"/>
    <prop id="smpi/async-small-thresh" value="65536"/>
    <prop id="smpi/send-is-detached-thresh" value="65536"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="9.05564GBps"/>
    <prop id="collsim/reduce-rate" value="1.76559GBps"/>
    <prop id="collsim/cache-size" value="30378143"/>
    <prop id="collsim/cache-speedup" value="1.54106"/>
    <prop id="collsim/fresh-memory-rate" value="12.2683GBps"/>
    <prop id="collsim/send-queue" value="yes"/>
    <prop id="collsim/sockets" value="2"/>
    <prop id="collsim/cross-socket-latency" value="121.941ns"/>
    <prop id="collsim/memory-bandwidth" value="116.575GBps"/>
    <prop id="collsim/ports" value="2"/>
    <prop id="collsim/flow-limit" value="12.3041GBps"/>
    <prop id="collsim/message-rate" value="193.944M/s"/>
    <prop id="collsim/intra-eager-limit" value="8K"/>
    <prop id="collsim/socket-chunk" value="1"/>
    <prop id="collsim/cross-socket-rate" value="4.16796GBps"/>
    <prop id="collsim/cross-socket-bandwidth" value="44.3518GBps"/>
    <prop id="collsim/blocking-eager-limit" value="256K"/>
    <prop id="collsim/intra-overheads" value="0:4.94559e-07:4.54962e-11;8191:1.54567e-06:0"/>
    <prop id="collsim/noise" value="2.5"/>
    <prop id="collsim/routing" value="adaptive"/>
    <prop id="collsim/validated-ranks" value="2..512"/>
    <prop id="collsim/validated-ppn" value="2..42"/>
    <prop id="collsim/validated-sizes" value="0..1M"/>
    <prop id="collsim/validated-error" value="23.4"/>
    <cluster id="cluster" prefix="node-" radical="0-4607" suffix="" speed="1Gf" core="42"
             bw="100Gbps" lat="330.844ns" loopback_bw="10.1077GBps" loopback_lat="97.1944ns"
             topology="FAT_TREE" topo_parameters="3;18,16,16;1,18,16;1,1,1"/>
  </zone>
</platform>
