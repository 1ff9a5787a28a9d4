<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  Calibrated by collsim. For ping-pong between nodes: median error 0.7%, worst 1.9%, over 23
  times. For ping-pong within a node: median error 0.8%, worst 30.8%, over 23 times.

  Written by collsim: 8 hosts on a crossbar. Each link carries 94.7205Gbps in each direction and
  adds 715.702ns.
-->
<platform version="4.1">
  <config>
    <prop id="smpi/lat-factor" value="0:1;5808:1.00623;11600:3.87619"/>
    <prop id="smpi/bw-factor" value="0:0.352421;11600:1"/>
    <prop id="smpi/os" value="0:4.45936e-09:0;5792:0:0"/>
    <prop id="smpi/ois" value="0:4.45936e-09:0;5792:0:0"/>
    <prop id="smpi/or" value="0:4.45936e-09:0;5792:0:0"/>
    <prop id="smpi/async-small-thresh" value="11585"/>
    <prop id="smpi/send-is-detached-thresh" value="11585"/>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="0"/>
  </config>
  <zone id="world" routing="Full">
    <prop id="collsim/copy-rate" value="10GBps"/>
    <prop id="collsim/reduce-rate" value="5GBps"/>
    <prop id="collsim/send-queue" value="yes"/>
    <cluster id="cluster" prefix="node-" radical="0-7" suffix="" speed="1Gf" core="4"
             bw="94.7205Gbps" lat="715.702ns" loopback_bw="13.9302GBps" loopback_lat="225.65ns"/>
  </zone>
</platform>
