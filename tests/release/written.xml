<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!--
  Written by collsim: a two-level fat tree of 16 hosts: 4 leaf switches with 4 hosts and 4
  uplinks each. Each link carries 100Gbps in each direction and adds 500ns.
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
    <cluster id="cluster" prefix="node-" radical="0-15" suffix="" speed="1Gf" core="4"
             bw="100Gbps" lat="500ns" loopback_bw="10GBps" loopback_lat="200ns"
             topology="FAT_TREE" topo_parameters="2;4,4;1,4;1,1"/>
  </zone>
</platform>
