AWSTemplateFormatVersion: "2010-09-09"
Description: Prosa's DynamoDB table, and the least that Prosa must be allowed

Parameters:
  TableName: {Type: String, Default: prosa}
  MediaBucket:
    Type: String
    Default: ""
    Description: An existing bucket for customers' files. Leave it empty to keep them in a folder.

Conditions:
  HasBucket: {"Fn::Not": [{"Fn::Equals": [{Ref: MediaBucket}, ""]}]}

Resources:
  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      TableName: {Ref: TableName}
      BillingMode: PAY_PER_REQUEST
      DeletionProtectionEnabled: true
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      TimeToLiveSpecification: {Enabled: true, AttributeName: ttl}
      KeySchema:
        - {AttributeName: PK, KeyType: HASH}
        - {AttributeName: SK, KeyType: RANGE}
      AttributeDefinitions:
        - {AttributeName: PK, AttributeType: S}
        - {AttributeName: SK, AttributeType: S}
        - {AttributeName: GSI1PK, AttributeType: S}
        - {AttributeName: GSI1SK, AttributeType: S}
        - {AttributeName: GSI2PK, AttributeType: S}
        - {AttributeName: GSI2SK, AttributeType: S}
        - {AttributeName: GSI3PK, AttributeType: S}
        - {AttributeName: GSI3SK, AttributeType: S}
      GlobalSecondaryIndexes:
        - IndexName: GSI1
          KeySchema: [{AttributeName: GSI1PK, KeyType: HASH}, {AttributeName: GSI1SK, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: GSI2
          KeySchema: [{AttributeName: GSI2PK, KeyType: HASH}, {AttributeName: GSI2SK, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}
        - IndexName: GSI3
          KeySchema: [{AttributeName: GSI3PK, KeyType: HASH}, {AttributeName: GSI3SK, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}

  Policy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              - dynamodb:BatchGetItem
              - dynamodb:ConditionCheckItem
              - dynamodb:DeleteItem
              - dynamodb:DescribeTable
              - dynamodb:DescribeTimeToLive
              - dynamodb:GetItem
              - dynamodb:PutItem
              - dynamodb:Query
              - dynamodb:Scan
              - dynamodb:UpdateItem
            Resource: [{"Fn::Sub": "${Table.Arn}"}, {"Fn::Sub": "${Table.Arn}/index/*"}]
          - Fn::If:
              - HasBucket
              - Effect: Allow
                Action: ["s3:DeleteObject", "s3:GetObject", "s3:ListBucket", "s3:PutObject"]
                Resource:
                  - Fn::Sub: arn:${AWS::Partition}:s3:::${MediaBucket}
                  - Fn::Sub: arn:${AWS::Partition}:s3:::${MediaBucket}/*
              - Ref: AWS::NoValue

Outputs:
  StoreUrl:
    Value: {"Fn::Sub": "dynamodb://${Table}"}
  PolicyArn:
    Description: Attach this to the user or role that Prosa runs as
    Value: {Ref: Policy}
