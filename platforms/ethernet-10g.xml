<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  Racks of 10 Gb Ethernet, with the overheads of a kernel's network stack.

  Written by collsim: a two-level fat tree of 1024 hosts: 32 leaf switches with 32 hosts and 8
  uplinks each. Each link carries 10Gbps in each direction and adds 5us. The oversubscription is
  4:1.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:2e-06:0"/>
    <prop id="smpi/ois" value="0:2e-06:0"/>
    <prop id="smpi/or" value="0:2e-06:0"/>
    <prop id="smpi/async-small-thresh" value="65536"/>
    <prop id="smpi/send-is-detached-thresh" value="65536"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="10GBps"/>
    <prop id="collsim/reduce-rate" value="5GBps"/>
    <prop id="collsim/cache-size" value="32M"/>
    <prop id="collsim/cache-speedup" value="2"/>
    <prop id="collsim/sockets" value="2"/>
    <prop id="collsim/cross-socket-latency" value="400ns"/>
    <prop id="collsim/memory-bandwidth" value="64GBps"/>
    <prop id="collsim/message-rate" value="12.5M/s"/>
    <prop id="collsim/intra-send-overhead" value="100ns"/>
    <prop id="collsim/intra-receive-overhead" value="100ns"/>
    <prop id="collsim/intra-eager-limit" value="4K"/>
    <prop id="collsim/rendezvous-overhead" value="2us"/>
    <cluster id="cluster" prefix="node-" radical="0-1023" suffix="" speed="1Gf" core="16"
             bw="10Gbps" lat="5us" loopback_bw="10GBps" loopback_lat="200ns"
             topology="FAT_TREE" topo_parameters="2;32,32;1,8;1,1"/>
  </zone>
</platform>
