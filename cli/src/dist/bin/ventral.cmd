@echo off
rem Runs Ventral. JAVA_HOME chooses the Java, JAVA_OPTS adds options for it, and VENTRAL_CLASSPATH
rem adds jars that hold layer types or engines.
setlocal

set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"

set "jars=%~dp0..\lib\*"
if defined VENTRAL_CLASSPATH set "jars=%jars%;%VENTRAL_CLASSPATH%"

rem Defaults for throughput. Java refuses two collectors, and any -Xmx beats the percentage.
set "chosen=- %JAVA_TOOL_OPTIONS% %JDK_JAVA_OPTIONS% %JAVA_OPTS%"
set "collector=-XX:+UseParallelGC"
set chosen | findstr /r "+Use[A-Za-z0-9]*GC\>" >nul && set "collector="
set "heap=-XX:MaxRAMPercentage=75"
set chosen | findstr "MaxRAMPercentage" >nul && set "heap="

"%java%" "@%~dp0..\lib\jvm.options" %collector% %heap% %JAVA_OPTS% -cp "%jars%" dev.ventral.internal.cli.Main %*
exit /b %ERRORLEVEL%
