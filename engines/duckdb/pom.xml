<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.croupier</groupId>
    <artifactId>croupier-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>croupier-duckdb</artifactId>
  <description>Embedded DuckDB.</description>

  <properties>
    <duckdb.classifier/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>${duckdb.version}</version>
      <classifier>${duckdb.classifier}</classifier>
    </dependency>
  </dependencies>

  <profiles>
    <!-- For images/build. DuckDB's usual jar holds four libraries, and unpacks one of 70 MB at every start. -->
    <profile>
      <id>images</id>
      <properties>
        <duckdb.classifier>nolib</duckdb.classifier>
      </properties>
    </profile>
  </profiles>
</project>
