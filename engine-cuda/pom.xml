<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.ventral</groupId>
    <artifactId>ventral-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ventral-engine-cuda</artifactId>
  <description>The engine "cuda".</description>

  <properties>
    <module.name>dev.ventral.engine.cuda</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.ventral</groupId>
      <artifactId>ventral-engine-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ventral</groupId>
      <artifactId>ventral-kernels</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.ventral</groupId>
      <artifactId>ventral-engine-cpu</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- A build that skips compiling tests has no conformance jar to resolve. -->
    <profile>
      <id>conformance</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.ventral</groupId>
          <artifactId>ventral-engine-api</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
