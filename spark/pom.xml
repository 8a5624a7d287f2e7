<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ventral</groupId>
    <artifactId>ventral-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ventral-spark</artifactId>
  <description>A spark.ml estimator and model.</description>

  <properties>
    <module.name>dev.ventral.spark</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.ventral</groupId>
      <artifactId>ventral-library</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
