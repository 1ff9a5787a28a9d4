<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  A non-blocking 100 Gb/s RDMA fabric.

  Written by collsim: a two-level fat tree of 1024 hosts: 32 leaf switches with 32 hosts and 32
  uplinks each. Each link carries 100Gbps in each direction and adds 300ns.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:2e-07:0"/>
    <prop id="smpi/ois" value="0:2e-07:0"/>
    <prop id="smpi/or" value="0:2e-07:0"/>
    <prop id="smpi/async-small-thresh" value="16384"/>
    <prop id="smpi/send-is-detached-thresh" value="16384"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="10GBps"/>
    <prop id="collsim/reduce-rate" value="5GBps"/>
    <prop id="collsim/cache-size" value="64M"/>
    <prop id="collsim/cache-speedup" value="2"/>
    <prop id="collsim/sockets" value="2"/>
    <prop id="collsim/cross-socket-latency" value="400ns"/>
    <prop id="collsim/memory-bandwidth" value="90.5097GBps"/>
    <prop id="collsim/message-rate" value="125M/s"/>
    <prop id="collsim/intra-send-overhead" value="100ns"/>
    <prop id="collsim/intra-receive-overhead" value="100ns"/>
    <prop id="collsim/intra-eager-limit" value="4K"/>
    <prop id="collsim/rendezvous-overhead" value="300ns"/>
    <cluster id="cluster" prefix="node-" radical="0-1023" suffix="" speed="1Gf" core="32"
             bw="100Gbps" lat="300ns" loopback_bw="10GBps" loopback_lat="200ns"
             topology="FAT_TREE" topo_parameters="2;32,32;1,32;1,1"/>
  </zone>
</platform>
