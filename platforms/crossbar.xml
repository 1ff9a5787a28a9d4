<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  An ideal 100 Gb/s network: messages meet only on the hosts' own links.

  Written by collsim: 65536 hosts on a crossbar. Each link carries 100Gbps in each direction and
  adds 500ns.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1"/>
    <prop id="smpi/bw-factor" value="0:1"/>
    <prop id="smpi/os" value="0:2e-07:0"/>
    <prop id="smpi/ois" value="0:2e-07:0"/>
    <prop id="smpi/or" value="0:2e-07:0"/>
    <prop id="smpi/async-small-thresh" value="65536"/>
    <prop id="smpi/send-is-detached-thresh" value="65536"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="10GBps"/>
    <prop id="collsim/reduce-rate" value="5GBps"/>
    <prop id="collsim/cache-size" value="2M"/>
    <prop id="collsim/cache-speedup" value="2"/>
    <prop id="collsim/sockets" value="1"/>
    <prop id="collsim/memory-bandwidth" value="16GBps"/>
    <prop id="collsim/message-rate" value="125M/s"/>
    <prop id="collsim/intra-send-overhead" value="100ns"/>
    <prop id="collsim/intra-receive-overhead" value="100ns"/>
    <prop id="collsim/intra-eager-limit" value="4K"/>
    <prop id="collsim/rendezvous-overhead" value="300ns"/>
    <cluster id="cluster" prefix="node-" radical="0-65535" suffix="" speed="1Gf" core="1"
             bw="100Gbps" lat="500ns" loopback_bw="10GBps" loopback_lat="200ns"/>
  </zone>
</platform>
