<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.railyard.Railyard</id>
  <name>Railyard</name>
  <summary>Design and simulate the network of a GPU cluster</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <developer_name>The Railyard project</developer_name>
  <description>
    <p>
      Drag out GPU servers, rails and spines, and see oversubscription, bisection bandwidth, cost and power follow every
      edit. Then watch collectives, training and inference cross the fabric.
    </p>
    <ul>
      <li>Rail-optimised, fat-tree, dragonfly and torus fabrics, generated, drawn or imported</li>
      <li>Reports, diagrams, a bill of materials and a cable schedule from one plan</li>
      <li>Guided lessons, a presenting mode, and clips for slides</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.railyard.Railyard.desktop</launchable>
  <provides>
    <binary>railyard</binary>
    <binary>railyard-cli</binary>
    <mediatype>application/x-railyard</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@PROJECT_VERSION@" date="2026-12-31"/>
  </releases>
</component>
