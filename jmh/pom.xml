<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ventral</groupId>
    <artifactId>ventral-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ventral-jmh</artifactId>
  <description>Benchmarks beside peers and ceilings.</description>

  <properties>
    <module.name>dev.ventral.jmh</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.ventral</groupId>
      <artifactId>ventral-library</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ventral</groupId>
      <artifactId>ventral-engine-cuda</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>1.37</version>
    </dependency>
  </dependencies>
</project>
