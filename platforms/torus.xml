<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  A three-dimensional torus with six 50 Gb/s links on each host, routed one dimension at a time.

  Written by collsim: a torus of 8 x 16 x 8 hosts. Each link carries 50Gbps in each direction
  and adds 150ns.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:3.5e-07:0"/>
    <prop id="smpi/ois" value="0:3.5e-07:0"/>
    <prop id="smpi/or" value="0:3.5e-07:0"/>
    <prop id="smpi/async-small-thresh" value="16384"/>
    <prop id="smpi/send-is-detached-thresh" value="16384"/>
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
    <prop id="collsim/message-rate" value="62.5M/s"/>
    <prop id="collsim/intra-send-overhead" value="100ns"/>
    <prop id="collsim/intra-receive-overhead" value="100ns"/>
    <prop id="collsim/intra-eager-limit" value="4K"/>
    <prop id="collsim/rendezvous-overhead" value="300ns"/>
    <cluster id="cluster" prefix="node-" radical="0-1023" suffix="" speed="1Gf" core="16"
             bw="50Gbps" lat="150ns" loopback_bw="10GBps" loopback_lat="200ns"
             topology="TORUS" topo_parameters="8,16,8"/>
  </zone>
</platform>
