<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-railyard">
    <comment>Railyard design</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.railyard.Railyard"/>
    <glob pattern="*.railyard"/>
    <magic priority="60">
      <match type="string" offset="0:16" value="&quot;format&quot;: &quot;railyard&quot;"/>
    </magic>
  </mime-type>
</mime-info>
