<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.warptune</groupId>
    <artifactId>warptune</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>warptune-cli</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.warptune</groupId>
      <artifactId>warptune-coordinator</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.warptune</groupId>
      <artifactId>warptune-worker</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
      <version>0.10.1</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
