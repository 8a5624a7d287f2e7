<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ventral</groupId>
    <artifactId>ventral-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ventral-nd4j</artifactId>
  <description>ND4J arrays in and out, and features for Deeplearning4j.</description>

  <properties>
    <module.name>dev.ventral.nd4j</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.ventral</groupId>
      <artifactId>ventral-library</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
