<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">

<!-- The checks for all the project's Java: likely mistakes, dead code, and the layout that it shares. -->
<module name="Checker">
    <property name="charset" value="UTF-8"/>
    <property name="fileExtensions" value="java"/>
    <module name="FileTabCharacter"/>
    <module name="NewlineAtEndOfFile"/>
    <module name="LineLength">
        <property name="max" value="110"/>
    </module>
    <module name="RegexpSingleline">
        <property name="format" value="[^\x00-\x7F]"/>
        <property name="message" value="Escape this, so that plain javac reads it in any locale."/>
    </module>

    <module name="TreeWalker">
        <module name="CovariantEquals"/>
        <module name="EmptyStatement"/>
        <module name="EqualsHashCode"/>
        <module name="FallThrough"/>
        <module name="MissingOverride"/>
        <module name="StringLiteralEquality"/>

        <module name="AvoidStarImport"/>
        <module name="RedundantImport"/>
        <module name="RedundantModifier"/>
        <module name="SimplifyBooleanExpression"/>
        <module name="SimplifyBooleanReturn"/>
        <module name="UnusedImports"/>

        <module name="ConstantName"/>
        <module name="LocalVariableName"/>
        <module name="MemberName"/>
        <module name="MethodName"/>
        <module name="ParameterName"/>
        <module name="TypeName"/>

        <module name="LeftCurly"/>
        <module name="ModifierOrder"/>
        <module name="MultipleVariableDeclarations"/>
        <module name="NeedBraces"/>
        <module name="OneStatementPerLine"/>
        <module name="WhitespaceAfter"/>
    </module>
</module>
