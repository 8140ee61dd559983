<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.croupier</groupId>
    <artifactId>croupier-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>croupier-cli</artifactId>
  <description>The croupier command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.croupier</groupId>
      <artifactId>croupier-scheduler</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.croupier</groupId>
      <artifactId>croupier-executor-image</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>
