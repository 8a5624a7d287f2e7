<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ventral</groupId>
    <artifactId>ventral-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ventral-kernels</artifactId>
  <description>The CUDA kernels and their PTX.</description>

  <properties>
    <module.name>dev.ventral.kernels</module.name>
  </properties>
</project>
