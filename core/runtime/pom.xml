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

  <artifactId>croupier-runtime</artifactId>
  <description>The driver and the executor, and the lineage by which an engine uses them.</description>

  <dependencies>
    <dependency>
      <groupId>dev.croupier</groupId>
      <artifactId>croupier-crds</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.croupier</groupId>
      <artifactId>croupier-scheduler</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.croupier</groupId>
      <artifactId>croupier-shuffle</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.croupier</groupId>
      <artifactId>croupier-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- Other modules' tests use fixtures from these. They need the jar even when no test is compiled. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
