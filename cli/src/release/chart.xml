<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <!-- What helm package makes, with no need for Helm. -->
  <id>chart</id>
  <formats>
    <format>tgz</format>
  </formats>
  <baseDirectory>croupier</baseDirectory>
  <fileSets>
    <fileSet>
      <directory>../helm/croupier</directory>
      <outputDirectory/>
    </fileSet>
  </fileSets>
</assembly>
